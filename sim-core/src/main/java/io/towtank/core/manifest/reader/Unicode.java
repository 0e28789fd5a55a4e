package io.towtank.core.manifest.reader;

import com.fasterxml.jackson.core.JsonFactory;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;

/** Decodes every file that a user supplies. */
public final class Unicode {
    /** Without a table of names, Jackson parses from a {@link Reader} whatever the encoding. */
    private static final JsonFactory DECODER = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    private Unicode() {}

    /**
     * Jackson's reader, which honours a byte-order mark and replaces invalid bytes, as kubectl does. SnakeYAML's {@code
     * UnicodeReader} would refuse a file in Windows-1252 for one accent in a comment.
     */
    public static Reader reader(InputStream bytes) throws IOException {
        return (Reader) DECODER.createParser(bytes).getInputSource();
    }
}
