package io.towtank.core.model;

/** A place in a file. Lines and columns count from 1; a line of 0 stands for the file as a whole. */
public record Position(String file, int line, int column) {
    public static Position of(String file) {
        return new Position(file, 0, 0);
    }

    @Override
    public String toString() {
        return line == 0 ? file : file + ":" + line + ":" + column;
    }
}
