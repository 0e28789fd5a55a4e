package io.towtank.core.manifest.reader;

import io.towtank.core.manifest.Document;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Position;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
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
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the files, tells JSON from YAML, and reads the documents of each. */
public final class ManifestReader {
    private static final Pattern JSON_START = Pattern.compile("\\s*+(?:---\\s*+)?(?:\\[\\s*+)?\\{\\s*+\"");
    private static final Pattern TABLE_START = Pattern.compile("\\s*+NAME(?:SPACE)?[ \\t]++[A-Z]{2}");
    private static final Pattern DESCRIPTION_START = Pattern.compile("\\s*+Name: {2,}\\S");
    private static final Pattern EXTENSION = Pattern.compile("(?i).*\\.(?:ya?ml|json)");

    private final Interner interner = new Interner();
    private final Embedded embedded = new Embedded();

    private ManifestReader() {}

    /** The documents of a file, or of all the {@link #files} of a folder. */
    public static List<Document> read(Path fileOrFolder) {
        ManifestReader reader = new ManifestReader();
        List<Document> documents = new ArrayList<>();
        for (Path file : files(fileOrFolder)) {
            try (InputStream bytes = Files.newInputStream(file)) {
                if (Files.size(file) > Limits.FILE_BYTES) {
                    throw Text.tooLarge(file.toString());
                }
                documents.addAll(reader.documents(Encodings.decode(bytes, file.toString()), file.toString()));
            } catch (IOException e) {
                throw unreadable(file.toString(), e);
            }
        }
        return reader.withConfigurations(documents);
    }

    /** The documents of a stream, which is left open. Errors name the origin in place of a file. */
    public static List<Document> read(InputStream bytes, String origin) {
        ManifestReader reader = new ManifestReader();
        try {
            return reader.withConfigurations(reader.documents(Encodings.decode(bytes, origin), origin));
        } catch (IOException e) {
            throw unreadable(origin, e);
        }
    }

    /** The documents of a text. Errors name the origin in place of a file. */
    public static List<Document> parse(String text, String origin) {
        ManifestReader reader = new ManifestReader();
        return reader.withConfigurations(reader.documents(text, origin));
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
            } else if (EXTENSION.matcher(name).matches()) {
                files.add(entry);
            }
        }
    }

    private List<Document> withConfigurations(List<Document> documents) {
        return embedded.surface(documents, this::documents);
    }

    private List<Document> documents(String text, String origin) {
        try {
            return documents(new StringReader(text), origin);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<Document> documents(Reader source, String origin) throws IOException {
        Text text = new Text(source, origin);
        String head = text.head();
        if (TABLE_START.matcher(head).lookingAt()
                || DESCRIPTION_START.matcher(head).lookingAt()) {
            throw new BadInputException(
                    new Position(origin, 1, 1),
                    "this is kubectl's table or description for people; run kubectl get with -o yaml or -o json");
        }
        String start = head.stripLeading();
        if (start.startsWith("```") || start.startsWith("//")) {
            String stray = start.startsWith("//") ? "// comments, which JSON and YAML lack" : "``` lines of Markdown";
            throw new BadInputException(new Position(origin, 1, 1), "remove the " + stray);
        }
        try {
            return JSON_START.matcher(head).lookingAt() ? jsonOrYaml(text, origin) : yaml(text, origin);
        } catch (OutOfMemoryError full) {
            // All that was read of this file is garbage by now, which leaves room to say so.
            throw new BadInputException(
                    Position.of(origin),
                    "this file needs more than the heap of "
                            + (Runtime.getRuntime().maxMemory() >> 20) + " MiB; raise it with -Xmx");
        }
    }

    /** What opens like JSON may be YAML in flow style. If it is neither, the parser that came further knows why. */
    private List<Document> jsonOrYaml(Text text, String origin) throws IOException {
        JsonTokens json = new JsonTokens(text, origin);
        try {
            return new Documents(json, text, interner, embedded).read();
        } catch (BadInputException asJson) {
            if (!json.isMalformed() || !text.rewind()) {
                throw asJson;
            }
            try {
                return yaml(text, origin);
            } catch (BadInputException asYaml) {
                throw lineOf(asYaml) > lineOf(asJson) ? asYaml : asJson;
            }
        }
    }

    private List<Document> yaml(Text text, String origin) throws IOException {
        return new Documents(new YamlTokens(text, origin), text, interner, embedded).read();
    }

    private static int lineOf(BadInputException problem) {
        Position position = problem.position();
        return position == null ? 0 : position.line();
    }

    private static BadInputException unreadable(String origin, IOException cause) {
        String why = cause instanceof NoSuchFileException
                ? "there is no such file or folder"
                : "cannot be read: "
                        + (cause instanceof AccessDeniedException ? "permission denied" : cause.getMessage());
        return new BadInputException(Position.of(origin), why);
    }
}
