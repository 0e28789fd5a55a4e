package io.towtank.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes names independent of chance: {@code web-5d8f7c-x2x9k}, with the image {@code app:v2}, is {@code web-<v2>-*}. */
final class StableNames {
    private static final Pattern WORD = Pattern.compile("[a-z0-9][a-z0-9-]*");

    private final Map<String, String> aliases = new HashMap<>();

    StableNames(List<JsonNode> replicaSets, List<JsonNode> pods) {
        replicaSets.forEach(set -> aliasHashed(set.at("/metadata/name").asText(), set.at("/spec/template")));
        for (JsonNode pod : pods) {
            String prefix = pod.at("/metadata/generateName").asText();
            if (!prefix.isEmpty() && !controllerKind(pod).equals("StatefulSet")) {
                String owner = prefix.substring(0, prefix.length() - 1);
                aliasHashed(owner, pod);
                aliases.put(pod.at("/metadata/name").asText(), in(owner) + "-*");
            }
        }
    }

    static String version(JsonNode pod) {
        String image = pod.at("/spec/containers/0/image").asText();
        return image.substring(image.lastIndexOf(':') + 1);
    }

    static String controllerKind(JsonNode pod) {
        for (JsonNode owner : pod.at("/metadata/ownerReferences")) {
            if (owner.path("controller").asBoolean()) {
                return owner.path("kind").asText();
            }
        }
        return "nothing";
    }

    String of(JsonNode object) {
        return in(object.at("/metadata/name").asText());
    }

    String in(String text) {
        return WORD.matcher(text.replaceAll("pods \"[^\"]*\"", "pods \"*\""))
                .replaceAll(word -> Matcher.quoteReplacement(aliases.getOrDefault(word.group(), word.group())));
    }

    private void aliasHashed(String name, JsonNode pod) {
        String hash = pod.at("/metadata/labels/pod-template-hash").asText();
        if (!hash.isEmpty()) {
            aliases.put(name, name.replace(hash, "") + "<" + version(pod) + ">");
        }
    }
}
