package io.towtank.core.manifest.reader;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Position;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.CollectionEndEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.MappingStartEvent;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.events.SequenceStartEvent;
import org.yaml.snakeyaml.events.StreamEndEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;

/** SnakeYAML's events as tokens. No message quotes the text, which may be confidential. */
final class YamlTokens implements Tokens {
    private static final String TEMPLATE =
            "this is a template whose {{ }} has not been rendered; give the output of `helm template`";

    private final YamlLines lines;
    private final Parser parser;
    private final Position start;
    private Event event;
    private Object scalar = Fields.NULL;

    YamlTokens(Reader text, Position start) {
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(Integer.MAX_VALUE);
        this.lines = new YamlLines(text, start);
        this.parser = new ParserImpl(new StreamReader(lines), options);
        this.start = start;
        this.event = new StreamEndEvent(null, null);
    }

    @Override
    public Token next() throws IOException {
        do {
            event = nextEvent();
        } while (!(event instanceof NodeEvent
                || event instanceof CollectionEndEvent
                || event instanceof StreamEndEvent));
        if (event instanceof ScalarEvent text) {
            scalar = resolve(text);
            return Token.SCALAR;
        }
        if (event instanceof MappingStartEvent || event instanceof SequenceStartEvent) {
            return event instanceof MappingStartEvent ? Token.MAP : Token.LIST;
        }
        return event instanceof CollectionEndEvent
                ? Token.END
                : event instanceof NodeEvent ? Token.ALIAS : Token.END_OF_TEXT;
    }

    private Event nextEvent() throws IOException {
        try {
            return parser.getEvent();
        } catch (MarkedYAMLException e) {
            throw malformed(e);
        } catch (ReaderException e) {
            throw new BadInputException(
                    lines.firstUnprintable(),
                    String.format(
                            Locale.ROOT, "not YAML or JSON: it holds the control character U+%04X", e.getCodePoint()));
        } catch (YAMLException | IllegalArgumentException e) {
            if (e.getCause() instanceof IOException cause) {
                throw cause;
            }
            throw error("not valid YAML after this place");
        }
    }

    private BadInputException malformed(MarkedYAMLException e) {
        Mark mark = e.getProblemMark();
        Mark context = e.getContextMark() == null ? mark : e.getContextMark();
        for (int line : new int[] {lineOf(mark), lineOf(context), lineOf(mark) - 1}) {
            if (lines.hasTemplate(line)) {
                return new BadInputException(new Position(origin(), line, lines.indent(line) + 1), TEMPLATE);
            }
        }
        String problem = e.getProblem().replaceFirst("(?s)(?<=tag handle|hexadecimal numbers).*", "");
        if (problem.contains("<block") || problem.startsWith("mapping values")) {
            problem += "; check the indentation, and put a value that holds \": \" in quotes";
        } else if (problem.contains("end of stream") || problem.contains("expected ':'")) {
            // The parser notices these far past the quote or the key that is at fault.
            mark = context;
            problem = problem.contains("':'") ? "expected \"key: value\"" : "this quote is never closed";
        }
        return new BadInputException(
                new Position(origin(), lineOf(mark), mark.getColumn() + 1), "not valid YAML: " + problem);
    }

    private Object resolve(ScalarEvent text) {
        String tag = text.getTag();
        if (tag != null && tag.endsWith(":binary")) {
            return binary(text.getValue());
        }
        boolean typed = tag == null
                ? text.isPlain()
                : tag.endsWith(":int") || tag.endsWith(":float") || tag.endsWith(":bool") || tag.endsWith(":null");
        if (text.isPlain()
                && (text.getValue().startsWith("\u00a0") || text.getValue().contains(":\u00a0"))) {
            throw error("this has no-break spaces, as text from a web page does; replace them with spaces");
        }
        try {
            return typed ? Scalars.resolve(text.getValue()) : text.getValue();
        } catch (BadInputException problem) {
            throw problem.at(position());
        }
    }

    /** kubectl sends the decoded bytes as a string. */
    private String binary(String base64) {
        try {
            return new String(Base64.getDecoder().decode(base64.replace("\n", "")), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException malformed) {
            throw error("a !!binary value must be base64");
        }
    }

    @Override
    public BadInputException error(String problem) {
        return new BadInputException(position(), lines.hasTemplate(line()) ? TEMPLATE : problem);
    }

    @Override
    public Object scalar() {
        return scalar;
    }

    @Override
    public String origin() {
        return start.file();
    }

    @Override
    public int line() {
        return event.getStartMark() == null ? start.line() : lineOf(event.getStartMark());
    }

    private int lineOf(Mark mark) {
        return start.line() + mark.getLine();
    }

    @Override
    public int column() {
        return event.getStartMark() == null ? 1 : event.getStartMark().getColumn() + 1;
    }

    @Override
    public @Nullable String anchor() {
        return event instanceof NodeEvent node ? node.getAnchor() : null;
    }

    @Override
    public boolean isMergeKey() {
        return event instanceof ScalarEvent text
                && text.isPlain()
                && text.getValue().equals("<<");
    }

    @Override
    public @Nullable Position blockStart() {
        if (!(event instanceof ScalarEvent text)
                || text.getScalarStyle() != ScalarStyle.LITERAL
                || text.getValue().isEmpty()) {
            return null;
        }
        String value = text.getValue();
        int blankLines = (int) value.chars().takeWhile(c -> c == '\n').count();
        return new Position(origin(), line() + 1, lines.indent(line() + 1 + blankLines) + 1);
    }
}
