package io.towtank.scenarios.assertj;

import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.change.ChangeReview;
import io.towtank.scenarios.explore.Ranking;
import io.towtank.scenarios.report.Answer;
import io.towtank.scenarios.script.Setting;
import java.util.Optional;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractAssert;

/**
 * Assertions on what a question gave: a change's review, a survival, an exploration, a comparison or a ranking. A
 * failure's message is the answer as the command prints it. An inconclusive answer fails each of them.
 *
 * <pre>{@code assertThat(ChangeCheck.of(cluster).apply(change)).hasPassed();}</pre>
 */
public final class AnswerAssert extends AbstractAssert<AnswerAssert, Answer> {
    private AnswerAssert(Answer answer) {
        super(answer, AnswerAssert.class);
    }

    public static AnswerAssert assertThat(Answer answer) {
        return new AnswerAssert(answer);
    }

    /** Something was asked, and it held: a change has no finding, each loss is survived, some variant holds. */
    public AnswerAssert hasPassed() {
        return require(actual.conclusion() == Conclusion.PASSED, "to have passed");
    }

    public AnswerAssert hasFailed() {
        return require(actual.conclusion() == Conclusion.FAILED, "to have failed");
    }

    /** A change's review has a finding with that code about that object, which is {@code NAMESPACE/KIND/NAME}. */
    public AnswerAssert hasFinding(String code, String object) {
        return require(
                actual instanceof ChangeReview review
                        && review.conclusiveFindings().stream()
                                .anyMatch(each -> each.code().equals(code)
                                        && each.object().equals(object)),
                "to find " + code + " in " + object);
    }

    /** A ranking's best variant has these values, each written as in {@code nodeGroups[name=pool].size=5}. */
    public AnswerAssert hasBest(String... assignments) {
        Optional<Ranking.Variant> best = actual instanceof Ranking ranking ? ranking.best() : Optional.empty();
        return require(
                best.isPresent()
                        && Stream.of(assignments)
                                .flatMap(assignment -> Setting.parse(assignment).stream())
                                .allMatch(each ->
                                        each.value().equals(best.get().values().get(each.path()))),
                "to have a best variant with " + String.join(" ", assignments));
    }

    private AnswerAssert require(boolean holds, String expectation) {
        if (!holds) {
            throw failure("Expected the answer %s, but it is:%n%n%s", expectation, actual.toText());
        }
        return this;
    }
}
