package io.towtank.core.model;

import org.jspecify.annotations.Nullable;

/** What a user gave is wrong. The message reads {@code FILE:LINE:COLUMN: cause}, as far as the place is known. */
public final class BadInputException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String problem;
    private final String field;
    private boolean unknownField;
    private final transient @Nullable Position position;

    /** A problem whose place is not known yet; see {@link #at} and {@link #under}. */
    public BadInputException(String problem) {
        this(problem, "", null);
    }

    public BadInputException(Position position, String problem) {
        this(problem, "", position);
    }

    private BadInputException(String problem, String field, @Nullable Position position) {
        super((position == null ? "" : position + ": ") + (field.isEmpty() ? "" : field + ": ") + problem);
        this.problem = problem;
        this.field = field;
        this.position = position;
    }

    /** The same problem, found under that key or path: {@code spec}, {@code containers[0]} or {@code [0]}. */
    public BadInputException under(String path) {
        boolean joined = path.isEmpty() || field.isEmpty() || field.startsWith("[");
        return like(path + (joined ? "" : ".") + field, position);
    }

    /** The same problem at that place, unless it has one already. */
    public BadInputException at(Position place) {
        return position == null ? like(field, place) : this;
    }

    /** The same problem, marked as that of a field that its reader does not know. */
    public BadInputException asUnknownField() {
        BadInputException marked = like(field, position);
        marked.unknownField = true;
        return marked;
    }

    public boolean isUnknownField() {
        return unknownField;
    }

    private BadInputException like(String otherField, @Nullable Position place) {
        BadInputException copy = new BadInputException(problem, otherField, place);
        copy.unknownField = unknownField;
        return copy;
    }

    /** The cause alone, without its place. */
    public String problem() {
        return problem;
    }

    /** The path of the field at fault, or an empty text. */
    public String field() {
        return field;
    }

    public @Nullable Position position() {
        return position;
    }
}
