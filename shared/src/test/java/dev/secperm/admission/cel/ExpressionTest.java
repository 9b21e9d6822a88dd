package dev.secperm.admission.cel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Field;
import dev.secperm.manifest.Mapping;
import dev.secperm.manifest.Nodes;
import dev.secperm.manifest.Trees;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpressionTest {
    private static final Mapping SELF = Trees.of(
                    "{size: 1536Mi, cpu: 2, half: 0.5, list: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10], unset: null}")
            .with("long", Nodes.of("x".repeat(200_000)));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "quantity(self.size) == quantity('1.5Gi')", "quantity('1G').isLessThan(quantity('1Gi'))",
                        "quantity(self.cpu).compareTo(quantity('2000m')) == 0",
                "quantity('1e3').add(24).asInteger() == 1024",
                        "quantity('1').sub(quantity('1500m')).asApproximateFloat() == -0.5",
                        "sign(quantity('-1n')) == -1",
                "!quantity(self.half).isInteger()", "isQuantity('5Gi') && !isQuantity('5GB') && !isQuantity('')",
                        "self.?a.?b.orValue(3) > 2.5",
                "!has(self.unset) && oldObject == null", "'a/b'.split('/')[1].upperAscii() == 'B'",
                        "self.list.map(n, n * 2).exists(n, n == 20)"
            })
    void holds(String expression) {
        assertThat(compile(expression).holds(name -> name.equals("self") ? SELF : null))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "self.list.all(a, self.list.all(b, self.list.all(c, self.list.all(d, self.list.all(e, self.list.all(f, true))))))",
                "self.long.replace('', self.long) == ''",
                "[self.long].map(a, a + a + a + a).map(a, a + a + a + a).map(a, a + a + a + a).map(a, a + a + a + a).size() == 1",
                "[self.list].map(a, [a, a, a, a, a, a, a, a]).map(a, [a, a, a, a, a, a, a, a]).map(a, [a, a, a, a, a, a, a, a]).map(a, [a, a, a, a, a, a, a, a]).map(a, [a, a, a, a, a, a, a, a]).map(a, [a, a, a, a, a, a, a, a]) == []"
            })
    void aCostlyExpressionIsStopped(String expression) {
        assertThatThrownBy(() -> compile(expression).holds(name -> SELF))
                .hasMessageMatching("when failed: (it costs more than 1000000 units|Iteration budget exceeded.*)");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1 + | is not valid CEL, at 1:4",
                "1 + 1 | must give a boolean",
                "self.cpu | must give a boolean",
                "quantity('x').isInteger() | is not a quantity"
            })
    void aBadExpressionNamesItsCause(String expression, String message) {
        assertThatThrownBy(() -> compile(expression).holds(name -> SELF))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    private static Expression compile(String text) {
        return new Expression(new Field<>("when", text, text, null), Expression.Result.BOOLEAN);
    }
}
