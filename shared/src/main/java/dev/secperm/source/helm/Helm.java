package dev.secperm.source.helm;

import java.util.List;

/** The user's own helm. Each method raises {@link dev.secperm.source.RenderException} if it fails. */
public interface Helm {
    /** A values file. Its name is for messages. */
    record ValuesFile(String name, String text) {}

    /**
     * One run of {@code helm template}. Equal requests get the same answer.
     *
     * @param attempt tells apart runs that must both be made
     */
    record Request(String chart, String release, List<String> flags, List<ValuesFile> values, int attempt) {}

    byte[] template(Request request);

    /** The place of a chart that has only this template, for asking Helm what its own languages mean. */
    String chartOf(String template);
}
