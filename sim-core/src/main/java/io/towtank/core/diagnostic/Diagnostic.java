package io.towtank.core.diagnostic;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Key;
import io.towtank.core.model.Keys;
import io.towtank.core.model.Position;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One thing that a run tells its user. It is immutable. A {@link Gap} makes those of the severity {@code GAP}. */
public final class Diagnostic {
    public enum Severity {
        /** The model lacks something that could change where or whether pods run. */
        GAP,
        /** The input is probably not what its author meant. */
        MISTAKE,
        /** Something happened, or was inferred, that the user would want to know. */
        FINDING;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final Severity severity;
    private final String code;
    private final boolean hinders;
    private String text;
    private @Nullable Key<?> object;
    private @Nullable Position position;
    private Duration at = Duration.ZERO;
    private List<Key<?>> affected = List.of();
    private boolean affectsAll;
    private boolean assumed;
    private @Nullable BooleanSupplier withdrawn;

    Diagnostic(Severity severity, String code, String text, boolean hinders) {
        this.hinders = hinders;
        this.severity = severity;
        this.code = code;
        this.text = text;
    }

    public static Diagnostic mistake(String code, String text) {
        return new Diagnostic(Severity.MISTAKE, code, text, false);
    }

    public static Diagnostic finding(String code, String text) {
        return new Diagnostic(Severity.FINDING, code, text, false);
    }

    /** A line for each, but for the gaps that are assumed away. */
    public static List<String> lines(List<Diagnostic> diagnostics) {
        return diagnostics.stream()
                .filter(each -> !each.assumed)
                .map(Diagnostic::toString)
                .toList();
    }

    public Severity severity() {
        return severity;
    }

    public boolean isGap() {
        return severity == Severity.GAP;
    }

    /** The name of its kind, such as {@code operator}. Unlike the text, it is meant for programs. */
    public String code() {
        return code;
    }

    /** What is the matter, without the object's name or its place. */
    public String text() {
        return text;
    }

    public Optional<Key<?>> object() {
        return Optional.ofNullable(object);
    }

    /** The object as {@code NAMESPACE/KIND/NAME}, or {@code cluster} if there is none. */
    public String objectName() {
        return object == null ? "cluster" : Keys.qualified(object);
    }

    /** Where its object or setting stands in the input. */
    public Optional<Position> position() {
        return Optional.ofNullable(position);
    }

    /** When it first arose, since time 0. */
    public Duration at() {
        return at;
    }

    /** The other objects whose pods a gap can change. */
    public List<Key<?>> affected() {
        return affected;
    }

    /** Whether a gap can change any pod or node. */
    public boolean affectsAll() {
        return affectsAll;
    }

    /** As {@link Gap#hinders()}. */
    public boolean hinders() {
        return hinders;
    }

    /** Whether the user has assumed this gap away, so that it bears on nothing. */
    public boolean isAssumed() {
        return assumed;
    }

    /** What {@code assume} takes to set this gap aside: {@code KIND/NAME}, or the code if it has no object. */
    public String assumption() {
        return object == null ? code : Keys.word(object.kind()) + "/" + object.name();
    }

    /** Whether what happened later has made it untrue. */
    public boolean isWithdrawn() {
        return withdrawn != null && withdrawn.getAsBoolean();
    }

    /** Whether what happens later can make it untrue, as when an operator acts on its resource. */
    public boolean isProvisional() {
        return withdrawn != null;
    }

    public Diagnostic about(Key<?> key) {
        Diagnostic copy = copy();
        copy.object = key;
        return copy;
    }

    public Diagnostic at(@Nullable Position place) {
        Diagnostic copy = copy();
        copy.position = place;
        return copy;
    }

    public Diagnostic at(Duration sinceStart) {
        Diagnostic copy = copy();
        copy.at = sinceStart;
        return copy;
    }

    /** A copy that can change the pods of these objects too: pods, workloads or claims. */
    public Diagnostic affecting(Collection<? extends Key<?>> others) {
        Diagnostic copy = copy();
        copy.affected = List.copyOf(others);
        return copy;
    }

    public Diagnostic affectingAll() {
        Diagnostic copy = copy();
        copy.affectsAll = true;
        return copy;
    }

    /** A copy that is left out whenever the diagnostics are listed while that condition holds. */
    public Diagnostic unless(BooleanSupplier condition) {
        Diagnostic copy = copy();
        copy.withdrawn = condition;
        return copy;
    }

    public Diagnostic assumed() {
        Diagnostic copy = copy();
        copy.assumed = true;
        return copy;
    }

    /** A copy with the text and the place of a complaint. */
    Diagnostic saying(BadInputException complaint) {
        Diagnostic copy = at(complaint.position());
        copy.text = (complaint.field().isEmpty() ? "" : complaint.field() + ": ") + complaint.problem();
        return copy;
    }

    private Diagnostic copy() {
        Diagnostic copy = new Diagnostic(severity, code, text, hinders);
        copy.object = object;
        copy.position = position;
        copy.at = at;
        copy.affected = affected;
        copy.affectsAll = affectsAll;
        copy.assumed = assumed;
        copy.withdrawn = withdrawn;
        return copy;
    }

    /** One line with its place, its object and its text. */
    @Override
    public String toString() {
        return (position == null ? "" : position + ": ") + (object == null ? "" : objectName() + ": ") + text;
    }
}
