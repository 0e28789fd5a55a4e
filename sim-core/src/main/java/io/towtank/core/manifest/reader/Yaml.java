package io.towtank.core.manifest.reader;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Position;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.List;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.emitter.Emitter;
import org.yaml.snakeyaml.events.DocumentEndEvent;
import org.yaml.snakeyaml.events.DocumentStartEvent;
import org.yaml.snakeyaml.events.ImplicitTuple;
import org.yaml.snakeyaml.events.MappingEndEvent;
import org.yaml.snakeyaml.events.MappingStartEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.events.SequenceEndEvent;
import org.yaml.snakeyaml.events.SequenceStartEvent;
import org.yaml.snakeyaml.events.StreamEndEvent;
import org.yaml.snakeyaml.events.StreamStartEvent;

/** Writes YAML in kubectl's layout, which {@link ManifestReader} and kubectl read back unchanged. */
public final class Yaml {
    private Yaml() {}

    /** As {@link Json#parseValue}, for one YAML document. */
    public static Object parseValue(String text, String origin) {
        try {
            return ValueBuilder.only(new YamlTokens(new StringReader(text), new Position(origin, 1, 1)), "YAML");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String text(Fields document) {
        return text(List.of(document));
    }

    /** Puts {@code ---} between the documents. */
    public static String text(List<Fields> documents) {
        DumperOptions options = new DumperOptions();
        options.setSplitLines(false);
        StringWriter text = new StringWriter();
        Emitter out = new Emitter(text, options);
        try {
            out.emit(new StreamStartEvent(null, null));
            for (Fields document : documents) {
                out.emit(new DocumentStartEvent(null, null, false, null, null));
                write(document, out);
                out.emit(new DocumentEndEvent(null, null, false));
            }
            out.emit(new StreamEndEvent(null, null));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // Whatever is beyond ASCII stands in double quotes, where escapes count.
        return Controls.replace(
                text.toString(), control -> "\\U" + HexFormat.of().toHexDigits(control));
    }

    private static void write(Object value, Emitter out) throws IOException {
        if (value instanceof Fields fields) {
            out.emit(new MappingStartEvent(null, null, true, null, null, FlowStyle.BLOCK));
            for (int i = 0; i < fields.size(); i++) {
                write(fields.keyAt(i), out);
                write(fields.valueAt(i), out);
            }
            out.emit(new MappingEndEvent(null, null));
        } else if (value instanceof List<?> list) {
            out.emit(new SequenceStartEvent(null, null, true, null, null, FlowStyle.BLOCK));
            for (Object element : list) {
                write(element, out);
            }
            out.emit(new SequenceEndEvent(null, null));
        } else {
            ScalarStyle style = value instanceof String text ? styleOf(text) : ScalarStyle.PLAIN;
            out.emit(new ScalarEvent(null, null, new ImplicitTuple(true, true), value.toString(), null, null, style));
        }
    }

    private static ScalarStyle styleOf(String text) {
        boolean ambiguous = Scalars.isNotFinite(text) || !text.equals(Scalars.resolve(text)) || text.equals("<<");
        // Some characters beyond ASCII end a line in YAML 1.1, and only escapes keep them.
        if (ambiguous || text.chars().anyMatch(c -> c > '~')) {
            return ScalarStyle.DOUBLE_QUOTED;
        }
        return text.contains("\n") ? ScalarStyle.LITERAL : ScalarStyle.PLAIN;
    }
}
