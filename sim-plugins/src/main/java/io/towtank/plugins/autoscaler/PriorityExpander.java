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

/** Keeps the groups that a ConfigMap ranks highest. Without a usable map, or without any match, it keeps all. */
final class PriorityExpander implements Expander {
    private final ActorContext context;
    private final Key<Unstructured> key;

    private record Rank(int priority, Pattern pattern) {}

    private record Ranks(List<Rank> all) {
        double of(ExpansionOption option) {
            return all.stream()
                    .filter(rank ->
                            rank.pattern().matcher(option.group().name()).find())
                    .mapToDouble(Rank::priority)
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
            Ranks ranks = map.body().object("data").decoded(Ranks.class, PriorityExpander::read);
            return ExpanderFactory.least(options, option -> -ranks.of(option));
        } catch (BadInputException problem) {
            context.mistake(
                    "bad-priorities",
                    "the priority expander ranks no group, as it cannot use the ConfigMap " + key + ": "
                            + problem.getMessage());
            return options;
        }
    }

    private static Ranks read(Fields data) {
        List<Document> documents = Manifests.parse(data.string("priorities", ""), "priorities");
        if (documents.isEmpty()) {
            throw new BadInputException("it has no data.priorities");
        }
        List<Rank> ranks = new ArrayList<>();
        documents.get(0).input().entries().forEach((priority, patterns) -> {
            if (!priority.matches("[+-]?\\d{1,9}")) {
                throw patterns.error("a priority must be a whole number");
            }
            patterns.elements().forEach(pattern -> ranks.add(new Rank(Integer.parseInt(priority), compile(pattern))));
        });
        return new Ranks(List.copyOf(ranks));
    }

    private static Pattern compile(Input pattern) {
        try {
            return Pattern.compile(pattern.text());
        } catch (PatternSyntaxException e) {
            throw pattern.error("is no regular expression: " + e.getDescription());
        }
    }
}
