package dev.secperm.finding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.secperm.evidence.Cause;
import dev.secperm.evidence.Premise;
import dev.secperm.finding.admission.AdmissionFindings;
import dev.secperm.finding.rules.FileUnreadable;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class FindingDeltaTest {
    private static Finding.Draft unreadable(String path, String headline) {
        return Finding.of(FileUnreadable.TYPE, headline).atPath(path);
    }

    @Test
    void wordingMakesNoDifference() {
        Finding before = unreadable("/a", "uid 5 cannot read /a")
                .because(Cause.derived("one"))
                .cure("old help");
        Finding after = unreadable("/a", "/a is closed")
                .because(List.of(Cause.derived("two"), Cause.derived("three")))
                .cure("new help");
        assertThat(FindingDelta.between(List.of(before), List.of(after)))
                .isEqualTo(new FindingDelta(List.of(), List.of(), List.of(), List.of(after)));
    }

    @Test
    void sortsFindingsIntoNewWorseCuredAndUnchanged() {
        Finding gone = unreadable("/gone", "").cure("");
        Finding added = unreadable("/new", "").cure("");
        Finding surer = unreadable("/doubted", "").cure("");
        Finding milder =
                unreadable("/mild", "").provided(Premise.IMAGE_NOT_ROOT.of()).cure("");
        FindingDelta delta = FindingDelta.between(
                List.of(
                        gone,
                        surer.provided(List.of(Premise.IMAGE_NOT_ROOT.of())),
                        unreadable("/mild", "").cure("")),
                List.of(added, surer, milder));
        assertThat(delta).isEqualTo(new FindingDelta(List.of(added), List.of(surer), List.of(gone), List.of(milder)));
    }

    @Test
    void aRefusalWithMoreViolationsIsWorse() {
        IntFunction<List<Finding>> refusal = violations -> List.of(Finding.of(AdmissionFindings.REFUSED, "")
                .standingFor(violations)
                .cure(""));
        assertThat(FindingDelta.between(refusal.apply(2), refusal.apply(3)).worse())
                .hasSize(1);
        assertThat(FindingDelta.between(refusal.apply(2), refusal.apply(1)).harm())
                .isEmpty();
    }
}
