package io.towtank.scenarios.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.manifest.reader.Json;
import io.towtank.core.manifest.reader.Yaml;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.FieldPath;
import io.towtank.core.model.Fields;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Replays requests with the answers of kube-apiserver 1.34.3. The head of the recording explains its format. */
class RecordedRequestsTest {
    private static final Path RECORDING = Path.of("src/test/resources/io/towtank/scenarios/server/requests.txt");
    private static final Pattern REQUEST = Pattern.compile("(\\w+) (\\S+)(?: @(\\S+))?(?: =(\\S+))?(?: (\\{.*))?");
    private static final Pattern FILLER = Pattern.compile("<(\\d+)x>");

    private String token = "";

    @Test
    void theAnswersAreThoseOfTheRealServer() throws IOException {
        List<String> lines = Files.readAllLines(RECORDING).stream()
                .filter(line -> !line.startsWith("#"))
                .toList();
        List<String> wrong = new ArrayList<>();
        try (HttpsRig rig = new HttpsRig()) {
            for (int i = 0; i < lines.size(); i += 2) {
                Matcher request = REQUEST.matcher(lines.get(i));
                assertThat(request.matches()).as(lines.get(i)).isTrue();
                Fields real = Json.parse(lines.get(i + 1), "answer");
                Rig.Reply ours = send(rig, request);
                String difference = difference(real, ours, request.group(4));
                if (!difference.equals(real.string("differs", ""))) {
                    wrong.add("\n" + difference + " in request " + (i / 2 + 1) + ": " + lines.get(i) + "\n  real: "
                            + real + "\n  ours: " + ours.code() + " "
                            + ours.body().string("message", ours.body().toString()));
                }
            }
        }
        assertThat(lines).hasSizeGreaterThan(500);
        assertThat(String.join("", wrong)).isEmpty();
    }

    /** The real server lists all faults and adds examples, so our message need only be a part of its own. */
    private static String difference(Fields real, Rig.Reply ours, @Nullable String shown) {
        if (real.integer("code", 0) != ours.code()) {
            return "code";
        }
        if (shown != null) {
            Object value = new FieldPath(shown.replace("?", "")).first(ours.body());
            if (!Objects.equals(real.get("value"), shown.endsWith("?") ? (Object) (value != null) : value)) {
                return "value";
            }
        }
        String message = real.string("message", "").replaceFirst(" is invalid: \\[(?!])", " is invalid: ");
        return ours.code() < 300 || message.startsWith(ours.at("message")) ? "" : "wording";
    }

    private Rig.Reply send(HttpsRig rig, Matcher line) {
        String path = line.group(2)
                .replaceFirst("^~/", "/api/v1/namespaces/t/")
                .replaceFirst("^~(.+?/v1)/", "/apis/$1/namespaces/t/");
        String body = line.group(5) == null ? "" : Json.text(Yaml.parseValue(line.group(5), "body"));
        body = FILLER.matcher(body.replace("<token>", token))
                .replaceAll(size -> "x".repeat(Integer.parseInt(size.group(1))));
        String type =
                switch (line.group(1)) {
                    case "MERGE" -> Rig.MERGE;
                    case "APPLY" -> "application/apply-patch+yaml";
                    default -> "application/json";
                };
        // A watch that should have been refused ends after a second.
        HttpRequest.Builder request = rig.request(path.contains("watch=") ? path + "&timeoutSeconds=1" : path)
                .method(type.contains("patch") ? "PATCH" : line.group(1), HttpRequest.BodyPublishers.ofString(body))
                .header("Content-Type", type);
        List<String> names = new ArrayList<>(
                line.group(3) == null ? List.of() : List.of(line.group(3).split(",")));
        if (names.remove("token")) {
            request.setHeader("Authorization", "Bearer " + token);
        }
        for (int i = 0; i < names.size(); i++) {
            request.header(i == 0 ? "Impersonate-User" : "Impersonate-Group", names.get(i));
        }
        Rig.Reply reply;
        try {
            reply = rig.reply(request);
        } catch (BadInputException stream) {
            return new Rig.Reply(200, Fields.EMPTY, List.of());
        }
        if (path.endsWith("/token") && reply.code() == 201) {
            token = reply.at("status.token");
        }
        return reply;
    }
}
