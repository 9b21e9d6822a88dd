package dev.secperm.admission.kyverno;

import dev.secperm.admission.request.Request;
import dev.secperm.manifest.Mapping;
import java.util.List;
import java.util.function.Supplier;

/** Kyverno's own command, which alone knows its classic rules. An adapter runs it. */
public interface KyvernoCommand {
    String MISSING = "its classic rules need the kyverno command; install Kyverno's CLI and put it on PATH";

    KyvernoCommand NONE = question -> Answer.none(MISSING);

    /**
     * What some policies make of one object. They either all mutate or all validate.
     *
     * @param user as the command's {@code --userinfo} takes it; empty if no rule reads it
     */
    record Question(
            List<Mapping> policies,
            List<Mapping> exceptions,
            Mapping object,
            Mapping namespaceLabels,
            Request.Operation operation,
            Mapping user) {}

    /** One rule's outcome: {@code pass}, {@code fail}, {@code warn}, {@code error} or {@code skip}. A Policy's name starts with its namespace. */
    record Result(String policy, String rule, String outcome, String message) {}

    /**
     * The command's answer.
     *
     * @param versions the object after each policy that changed it
     * @param skipped the policies that the command would not run
     * @param failure why there is no answer; empty if there is one
     */
    record Answer(List<Result> results, List<Mapping> versions, List<String> skipped, String failure) {
        public static Answer none(String failure) {
            return new Answer(List.of(), List.of(), List.of(), failure);
        }
    }

    Answer ask(Question question);

    /** Repeats the work until all its questions are answered, so that one run of the command serves many objects. */
    default <T> T inBatches(Supplier<T> work) {
        return work.get();
    }
}
