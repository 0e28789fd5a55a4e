package io.towtank.scenarios.operator;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * What a class file refers to.
 *
 * @param methods each as {@code owner.method(parameters)result}
 */
record ConstantPool(List<String> texts, List<String> methods) {
    private static final int UTF8 = 1;
    private static final int METHOD = 10;
    private static final int INTERFACE_METHOD = 11;

    /** The tags and sizes are those of section 4.4 of the JVM specification. */
    static ConstantPool read(URL file) {
        try (InputStream stream = file.openStream()) {
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(stream.readAllBytes()));
            in.skipNBytes(8);
            int count = in.readUnsignedShort();
            String[] texts = new String[count];
            int[] first = new int[count];
            int[] second = new int[count];
            List<Integer> methods = new ArrayList<>();
            int index = 1;
            while (index < count) {
                int tag = in.readUnsignedByte();
                switch (tag) {
                    case UTF8 -> texts[index] = in.readUTF();
                    case 5, 6 -> {
                        // A long or a double takes two places.
                        in.skipNBytes(8);
                        index++;
                    }
                    case 7, 8, 16, 19, 20 -> first[index] = in.readUnsignedShort();
                    case 15 -> in.skipNBytes(3);
                    default -> {
                        first[index] = in.readUnsignedShort();
                        second[index] = in.readUnsignedShort();
                    }
                }
                if (tag == METHOD || tag == INTERFACE_METHOD) {
                    methods.add(index);
                }
                index++;
            }
            return new ConstantPool(
                    Stream.of(texts).filter(Objects::nonNull).toList(),
                    methods.stream()
                            .map(at -> texts[first[first[at]]] + "." + texts[first[second[at]]]
                                    + texts[second[second[at]]])
                            .toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
