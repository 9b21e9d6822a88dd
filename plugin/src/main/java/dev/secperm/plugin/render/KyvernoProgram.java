package dev.secperm.plugin.render;

import dev.secperm.admission.kyverno.KyvernoCommand;
import dev.secperm.evidence.Lists;
import dev.secperm.manifest.JsonWriter;
import dev.secperm.manifest.Mapping;
import dev.secperm.plugin.host.Host;
import dev.secperm.webhook.Answer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Runs {@code kyverno apply}. Its start takes about a second, so questions are gathered, and many are put to one run. */
public final class KyvernoProgram implements KyvernoCommand {
    private static final Answer PENDING = Answer.none("the kyverno command has not answered yet");

    private final Program program;
    private final Scratch scratch;
    private final Map<List<Object>, Answer> answers = new ConcurrentHashMap<>();
    private final Map<List<Object>, Question> pending = new ConcurrentHashMap<>();
    private final Map<Mapping, String> texts = Collections.synchronizedMap(new IdentityHashMap<>());
    private volatile boolean gathering;

    public KyvernoProgram(Host host, Scratch scratch, Duration limit) {
        this.program = new Program("kyverno", MISSING, host, limit);
        this.scratch = scratch;
    }

    @Override
    public Answer ask(Question question) {
        if (!program.installed()) {
            return Answer.none(MISSING);
        }
        List<Object> key = List.of(shared(question), local(question), JsonWriter.text(question.object()));
        if (!answers.containsKey(key)) {
            pending.put(key, question);
            if (!gathering) {
                answerPending();
            }
        }
        return answers.getOrDefault(key, PENDING);
    }

    @Override
    public <T> T inBatches(Supplier<T> work) {
        boolean before = gathering;
        gathering = true;
        try {
            T result = work.get();
            while (!pending.isEmpty()) {
                answerPending();
                result = work.get();
            }
            return result;
        } finally {
            gathering = before;
        }
    }

    /**
     * Questions share a run if they have the same cluster-wide policies, operation and user, and agree on each
     * namespace's labels, policies and exceptions.
     */
    private synchronized void answerPending() {
        Map<List<Object>, List<Object>> variants = new HashMap<>();
        Map<List<Object>, List<Map.Entry<List<Object>, Question>>> runs = new HashMap<>();
        for (Map.Entry<List<Object>, Question> entry : List.copyOf(pending.entrySet())) {
            Question question = entry.getValue();
            List<Object> seen = variants.computeIfAbsent(
                    List.of(shared(question), KyvernoRun.namespace(question)), key -> new ArrayList<>());
            if (!seen.contains(local(question))) {
                seen.add(local(question));
            }
            runs.computeIfAbsent(List.of(shared(question), seen.indexOf(local(question))), key -> new ArrayList<>())
                    .add(entry);
        }
        Lists.mapSideBySide(List.copyOf(runs.values()), 2, run -> {
            List<Answer> given = new KyvernoRun(Lists.map(run, Map.Entry::getValue)).on(program, scratch);
            for (int i = 0; i < run.size(); i++) {
                answers.put(run.get(i).getKey(), given.get(i));
                pending.remove(run.get(i).getKey());
            }
            return given;
        });
    }

    private List<Object> shared(Question question) {
        return List.of(policies(question, true), question.operation(), JsonWriter.text(question.user()));
    }

    private List<Object> local(Question question) {
        return List.of(
                policies(question, false),
                JsonWriter.text(question.namespaceLabels()),
                Lists.map(question.exceptions(), JsonWriter::text));
    }

    private List<String> policies(Question question, boolean clusterWide) {
        return Lists.map(
                Lists.filter(
                        question.policies(),
                        policy -> policy.mapping("metadata").has("namespace") != clusterWide),
                policy -> texts.computeIfAbsent(policy, JsonWriter::text));
    }
}
