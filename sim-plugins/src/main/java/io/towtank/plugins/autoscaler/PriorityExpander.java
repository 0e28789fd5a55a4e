package io.towtank.plugins.autoscaler;

import io.towtank.core.Manifests;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Keeps the groups with the highest priority in the ConfigMap. Without a valid one or a match, it keeps all. */
final class PriorityExpander implements Expander {
    private final ActorContext context;
    private final Key<Unstructured> key;

    private record PriorityRule(int priority, Pattern pattern) {}

    private record Priorities(List<PriorityRule> all) {
        double highestFor(ExpansionOption option) {
            return all.stream()
                    .filter(rule ->
                            rule.pattern().matcher(option.group().name()).find())
                    .mapToDouble(PriorityRule::priority)
                    .max()
                    .orElse(Double.NEGATIVE_INFINITY);
        }
    }

    PriorityExpander(ActorContext context, String namespace) {
        this.context = context;
        this.key = Kind.CONFIG_MAP.key(namespace, "cluster-autoscaler-priority-expander");
    }

    @Override
    public List<ExpansionOption> best(List<ExpansionOption> options) {
        Unstructured map = context.view(Kind.CONFIG_MAP).get(key);
        try {
            if (map == null) {
                throw new BadInputException("it does not exist");
            }
            Priorities priorities = map.body().object("data").decoded(Priorities.class, PriorityExpander::read);
            return ExpanderFactory.least(options, option -> -priorities.highestFor(option));
        } catch (BadInputException problem) {
            context.mistake(
                    "bad-priorities",
                    "the priority expander ranks no group, as it cannot use the ConfigMap " + key + ": "
                            + problem.getMessage());
            return options;
        }
    }

    private static Priorities read(Fields data) {
        List<Document> documents = Manifests.parse(data.string("priorities", ""), "priorities");
        if (documents.isEmpty()) {
            throw new BadInputException("it has no data.priorities");
        }
        List<PriorityRule> priorities = new ArrayList<>();
        documents.get(0).input().entries().forEach((priority, patterns) -> {
            if (!priority.matches("[+-]?\\d{1,9}")) {
                throw patterns.error("a priority must be a whole number");
            }
            patterns.elements()
                    .forEach(pattern -> priorities.add(new PriorityRule(Integer.parseInt(priority), compile(pattern))));
        });
        return new Priorities(List.copyOf(priorities));
    }

    private static Pattern compile(Input pattern) {
        try {
            return Pattern.compile(pattern.text());
        } catch (PatternSyntaxException e) {
            throw pattern.error("is no regular expression: " + e.getDescription());
        }
    }
}
