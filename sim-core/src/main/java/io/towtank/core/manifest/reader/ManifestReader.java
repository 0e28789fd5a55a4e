package io.towtank.core.manifest.reader;

import io.towtank.core.manifest.Document;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Position;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the files, tells JSON from YAML, and reads the documents of each. Equal values are shared between them. */
public final class ManifestReader {
    private static final Pattern EXTENSION = Pattern.compile("(?i)(?<=.)\\.(?:ya?ml|json)$");
    private static final Pattern JSON_START = Pattern.compile("\\s*+(?:\\[\\s*+)?\\{\\s*+\"");

    /** Flow-style YAML is told from JSON by what this lacks: bare words, single quotes, comments, trailing commas. */
    private static final Pattern JSON_TOKENS = Pattern.compile("(?:[ \\t\\r\\n{}\\[\\]:]++|,(?!\\s*+[}\\]])"
            + "|\"(?:[^\"\\\\\\n]++|\\\\[\"\\\\/bfnrtu])*+\""
            + "|(?:-?(?:0|[1-9]\\d*+)(?:\\.\\d++)?(?:[eE][-+]?\\d++)?|true|false|null)(?=[\\s,}\\]]))*+");

    private static final List<WrongFormat> WRONG_FORMATS = List.of(
            new WrongFormat(
                    Pattern.compile("\\s*+(?:NAME(?:SPACE)?[ \\t]++[A-Z]{2}|Name: {2,}\\S)"),
                    "this is kubectl's table or description for people; run kubectl get with -o yaml or -o json"),
            new WrongFormat(
                    Pattern.compile("Release \"[^\"]++\" (?:has been|does not)|NAME: \\S++\\s++LAST DEPLOYED: "),
                    "this is Helm's report of a release; give the output of `helm template` or `helm get manifest`"),
            new WrongFormat(
                    Pattern.compile("Pulled: \\S++\\s++Digest: "),
                    "remove the lines Pulled and Digest, which Helm prints for a chart from a registry"),
            new WrongFormat(
                    Pattern.compile("(?:WARNING|Warning|Error): |\\w++\\.go:\\d++: |level=[A-Za-z]++ msg="),
                    "this line is a message of the command that wrote the file; save only its standard output, without 2>&1"),
            new WrongFormat(Pattern.compile("\\s*+```"), "remove the ``` lines of Markdown"),
            new WrongFormat(Pattern.compile("\\s*+//"), "remove the // comments, which JSON and YAML lack"),
            new WrongFormat(Pattern.compile("\\x1f\\x{fffd}|PK\\x03"), "this file is compressed; unpack it first"));

    private final Interner interner = new Interner();
    private final Options options;

    /**
     * The exceptions to how kubectl reads a document.
     *
     * @param strictKinds the kinds in which a duplicate key is an error and not a warning
     * @param patchFields the fields of {@code spec} in which nulls are kept; all other nulls are dropped
     */
    public record Options(List<String> strictKinds, List<String> patchFields) {}

    private record WrongFormat(Pattern start, String message) {}

    public ManifestReader(Options options) {
        this.options = options;
    }

    public List<Document> read(Path fileOrFolder) {
        List<Document> documents = new ArrayList<>();
        for (Path file : files(fileOrFolder)) {
            try (InputStream bytes = Files.newInputStream(file)) {
                if (Files.size(file) > Limits.FILE_BYTES) {
                    throw Sections.tooLarge(file.toString());
                }
                documents.addAll(read(bytes, file.toString()));
            } catch (IOException e) {
                throw unreadable(file.toString(), e);
            }
        }
        return documents;
    }

    public List<Document> read(InputStream bytes, String origin) {
        try {
            Sections sections = new Sections(Unicode.reader(bytes), origin);
            if (sections.isEmpty()) {
                throw new BadInputException(Position.of(origin), "this is empty; did the command that wrote it fail?");
            }
            return documents(sections);
        } catch (IOException e) {
            throw unreadable(origin, e);
        } catch (OutOfMemoryError full) {
            // What was read of this file is garbage by now, which leaves room for the message.
            throw new BadInputException(
                    Position.of(origin),
                    "this file needs more than the heap of "
                            + (Runtime.getRuntime().maxMemory() >> 20) + " MiB; raise it with -Xmx");
        }
    }

    public List<Document> parse(String text, String origin) {
        try {
            return documents(new Sections(new StringReader(text), origin));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The file itself; or the YAML and JSON files in and below a folder, sorted by name, without the hidden ones. */
    public static List<Path> files(Path fileOrFolder) {
        if (!Files.isDirectory(fileOrFolder)) {
            return List.of(fileOrFolder);
        }
        List<Path> files = new ArrayList<>();
        collect(fileOrFolder, new HashSet<>(), files);
        if (files.isEmpty()) {
            throw new BadInputException(
                    Position.of(fileOrFolder.toString()), "this folder has no .yaml, .yml or .json file");
        }
        return files;
    }

    /** Whether a folder's file of that name is read. */
    public static boolean isManifest(String fileName) {
        return EXTENSION.matcher(fileName).find();
    }

    public static String withoutExtension(String fileName) {
        return EXTENSION.matcher(fileName).replaceFirst("");
    }

    private static void collect(Path folder, Set<Path> visited, List<Path> files) {
        List<Path> entries;
        try (Stream<Path> listing = Files.list(folder)) {
            // A link may lead to a folder twice, or in a circle.
            entries = visited.add(folder.toRealPath())
                    ? listing.sorted(Comparator.comparing(Path::toString)).toList()
                    : List.of();
        } catch (IOException e) {
            throw unreadable(folder.toString(), e);
        } catch (UncheckedIOException e) {
            throw unreadable(folder.toString(), new IOException(e));
        }
        for (Path entry : entries) {
            String name = new File(entry.toString()).getName();
            if (name.startsWith(".")) {
                continue;
            }
            if (Files.isDirectory(entry)) {
                collect(entry, visited, files);
            } else if (isManifest(name)) {
                files.add(entry);
            }
        }
    }

    private List<Document> documents(Sections sections) throws IOException {
        DocumentBuilder builder = new DocumentBuilder(sections, interner, options);
        do {
            builder.read(tokens(sections));
        } while (sections.next());
        return builder.documents();
    }

    private static Tokens tokens(Sections section) throws IOException {
        CharSequence head = section.head();
        for (WrongFormat format : WRONG_FORMATS) {
            if (format.start().matcher(head).lookingAt()) {
                throw new BadInputException(section.start(), format.message());
            }
        }
        // Matching stops short of the end only at something that JSON does not have.
        Matcher tokens = JSON_TOKENS.matcher(head);
        boolean isJson = JSON_START.matcher(head).lookingAt() && tokens.lookingAt() && tokens.hitEnd();
        return isJson ? new JsonTokens(section, section.start()) : new YamlTokens(section, section.start());
    }

    private static BadInputException unreadable(String origin, IOException cause) {
        String why = cause instanceof NoSuchFileException
                ? "there is no such file or folder"
                : "cannot be read: "
                        + (cause instanceof AccessDeniedException ? "permission denied" : cause.getMessage());
        return new BadInputException(Position.of(origin), why);
    }
}
