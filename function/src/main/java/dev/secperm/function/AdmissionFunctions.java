package dev.secperm.function;

import dev.secperm.manifest.BadInputException;
import dev.secperm.manifest.Mapping;
import dev.secperm.webhook.Answer;
import dev.secperm.webhook.Reviewer;
import io.quarkus.funqy.Funq;
import jakarta.inject.Singleton;
import java.util.function.BiFunction;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** {@code /mutate} and {@code /validate}. Whatever is thrown here becomes a failed call. */
@Singleton
public class AdmissionFunctions {
    private static final Logger LOG = Logger.getLogger(AdmissionFunctions.class);

    private final PolicyStore policies;
    private final Metrics metrics;
    private final Events events;

    AdmissionFunctions(PolicyStore policies, Metrics metrics, Events events) {
        this.policies = policies;
        this.metrics = metrics;
        this.events = events;
    }

    @Funq
    public ReviewBody mutate(@Nullable ReviewBody review) {
        return answer("mutate", review, Reviewer::mutate);
    }

    @Funq
    public ReviewBody validate(@Nullable ReviewBody review) {
        return answer("validate", review, (reviewer, body) -> reviewer.validate(body, policies::justReplaced));
    }

    private ReviewBody answer(String route, @Nullable ReviewBody review, BiFunction<Reviewer, Mapping, Answer> call) {
        if (review == null) {
            throw new BadInputException(null, "the body is empty; POST an AdmissionReview");
        }
        long start = System.nanoTime();
        Answer answer = call.apply(policies.reviewer(), review.tree());
        answer.logLines().forEach(LOG::info);
        answer.events().forEach(events::record);
        metrics.answered(route, answer, System.nanoTime() - start);
        return new ReviewBody(answer.review());
    }
}
