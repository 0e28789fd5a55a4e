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
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a class file refers to.
 *
 * @param members its methods and fields, each as {@code owner.name} and a descriptor
 */
record ConstantPool(List<String> texts, List<String> members) {
    private static final Pattern TYPE_IN_DESCRIPTOR = Pattern.compile("L([\\w$/]+)[;<]");
    private static final Pattern TYPE_NAME = Pattern.compile("\\w+(/[\\w$]+)+|[A-Z][\\w$]*");

    /** A field that holds a number, a text or a collection, such as a test's record of what its reconciler saw. */
    private static final Pattern PLAIN_FIELD =
            Pattern.compile("[^(]*([IJZD]|Ljava/(lang/String|util/(List|Map|Set|concurrent/atomic/\\w+));)");

    private static final int UTF8 = 1;
    private static final int FIELD = 9;
    private static final int METHOD = 10;
    private static final int INTERFACE_METHOD = 11;

    /**
     * The types that the class of this name uses. A class file also names the class around it, and around each nested
     * class that it uses. Such a class, often a test, counts only if one of its methods is used, or a field that is not plain.
     */
    Set<String> typesUsedBy(String name) {
        Set<String> types = new TreeSet<>();
        members.stream()
                .filter(PLAIN_FIELD.asMatchPredicate().negate())
                .forEach(member -> types.add(member.substring(0, member.indexOf('.'))));
        for (String text : texts) {
            if (TYPE_NAME.matcher(text).matches() && texts.stream().noneMatch(other -> other.startsWith(text + "$"))) {
                types.add(text);
            }
            TYPE_IN_DESCRIPTOR
                    .matcher(text)
                    .results()
                    .map(type -> type.group(1))
                    .filter(type -> !name.startsWith(type + "$"))
                    .forEach(types::add);
        }
        return types;
    }

    /** The tags and sizes are those of section 4.4 of the JVM specification. */
    static ConstantPool read(URL file) {
        try (InputStream stream = file.openStream()) {
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(stream.readAllBytes()));
            in.skipNBytes(8);
            int count = in.readUnsignedShort();
            String[] texts = new String[count];
            int[] first = new int[count];
            int[] second = new int[count];
            List<Integer> members = new ArrayList<>();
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
                if (tag == FIELD || tag == METHOD || tag == INTERFACE_METHOD) {
                    members.add(index);
                }
                index++;
            }
            return new ConstantPool(
                    Stream.of(texts).filter(Objects::nonNull).toList(),
                    members.stream()
                            .map(at -> texts[first[first[at]]] + "." + texts[first[second[at]]]
                                    + texts[second[second[at]]])
                            .toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
