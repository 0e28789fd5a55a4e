package io.towtank.core.manifest.reader;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Position;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/** Turns the bytes of a file into characters. */
public final class Encodings {
    private Encodings() {}

    /** Reads UTF-8, or UTF-16 or UTF-32 as its first bytes show. A byte that is not valid is replaced, as by kubectl. */
    public static Reader decode(InputStream bytes, String origin) throws IOException {
        PushbackInputStream stream = new PushbackInputStream(bytes, Integer.BYTES);
        byte[] first = stream.readNBytes(Integer.BYTES);
        if (first.length == 0) {
            throw new BadInputException(Position.of(origin), "this is empty; did the command that wrote it fail?");
        }
        stream.unread(first);
        Charset charset = StandardCharsets.UTF_8;
        if (first.length == Integer.BYTES) {
            if ((first[0] == 0x1f && first[1] == (byte) 0x8b)
                    || (first[0] == 'P' && first[1] == 'K' && first[2] == 3)) {
                throw new BadInputException(Position.of(origin), "this file is compressed; unpack it first");
            } else if (first[0] == 0 && first[1] == 0) {
                charset = Charset.forName("UTF-32BE");
            } else if (first[2] == 0 && first[3] == 0) {
                charset = Charset.forName("UTF-32LE");
            } else if (first[0] == 0 || first[0] == (byte) 0xfe) {
                charset = StandardCharsets.UTF_16BE;
            } else if (first[1] == 0 || first[0] == (byte) 0xff) {
                charset = StandardCharsets.UTF_16LE;
            }
        }
        return new InputStreamReader(stream, charset);
    }
}
