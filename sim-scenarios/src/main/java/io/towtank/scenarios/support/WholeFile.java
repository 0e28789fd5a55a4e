package io.towtank.scenarios.support;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.Collection;
import java.util.UUID;

/**
 * An output file, which is written whole or not at all. It never replaces an input, or a file of another kind. A
 * symbolic link is followed, and a device or a pipe is written to as it is.
 */
public record WholeFile(Path path, OutputKind kind, Collection<Path> inputs) {
    private static final int MOST_LINKS = 40;

    /** What a file is to hold. */
    @FunctionalInterface
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    /**
     * The real path of the file that would be written.
     *
     * @throws FileSystemException whose reason says why it must not or cannot be written
     */
    public Path check() throws IOException {
        Path target = target();
        if (Files.exists(target)) {
            refuseLoss(target);
        }
        if (!Files.isWritable(target.resolveSibling("")) || (Files.exists(target) && !Files.isWritable(target))) {
            throw new AccessDeniedException(path.toString(), null, "cannot be written: permission denied");
        }
        return target;
    }

    /** A file that is replaced keeps its mode, except that a kubeconfig is always its owner's alone. */
    public void write(Content content) throws IOException {
        if (Files.exists(path) && !Files.isRegularFile(path) && kind != OutputKind.KUBECONFIG) {
            fill(path, content);
            return;
        }
        Path target = check();
        // A temporary file has mode 600 from its first moment.
        Path draft = kind == OutputKind.KUBECONFIG || Files.exists(target)
                ? Files.createTempFile(target.resolveSibling(""), ".towtank-", ".tmp")
                : Files.createFile(target.resolveSibling(".towtank-" + UUID.randomUUID() + ".tmp"));
        try {
            // Ctrl-C runs no finally block.
            draft.toFile().deleteOnExit();
            fill(draft, content);
            PosixFileAttributeView old = Files.getFileAttributeView(target, PosixFileAttributeView.class);
            if (old != null && kind != OutputKind.KUBECONFIG && Files.exists(target)) {
                Files.setPosixFilePermissions(draft, old.readAttributes().permissions());
            }
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    public void write(String text) throws IOException {
        write(out -> out.write(text.getBytes(StandardCharsets.UTF_8)));
    }

    private Path target() throws IOException {
        if (Files.exists(path)) {
            if (!Files.isRegularFile(path)) {
                throw new FileAlreadyExistsException(path.toString(), null, "is not a plain file");
            }
            return path.toRealPath();
        }
        Path target = path.toAbsolutePath();
        for (int links = 0; Files.isSymbolicLink(target); links++) {
            if (links == MOST_LINKS) {
                throw new FileSystemException(path.toString(), null, "is a link that leads in a circle");
            }
            target = target.resolveSibling(Files.readSymbolicLink(target));
        }
        Path folder = target.resolveSibling("");
        if (!Files.isDirectory(folder)) {
            throw new NoSuchFileException(path.toString(), null, "cannot be written: there is no such folder");
        }
        return folder.toRealPath().resolve(String.valueOf(target.getFileName()));
    }

    private void refuseLoss(Path target) throws IOException {
        for (Path input : inputs) {
            if (Files.exists(input) && Files.isSameFile(input, target)) {
                throw new FileAlreadyExistsException(
                        path.toString(), null, "is an input of this run, and would be lost; choose another name");
            }
        }
        try (InputStream in = Files.newInputStream(target)) {
            String head = new String(in.readNBytes(OutputKind.HEAD), StandardCharsets.ISO_8859_1);
            if (!kind.mayReplace(target.toString(), head)) {
                throw new FileAlreadyExistsException(
                        path.toString(),
                        null,
                        "is not " + kind.noun()
                                + " of Towtank's, and would be lost; choose another name, or delete it");
            }
        }
    }

    private static void fill(Path file, Content content) throws IOException {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file, StandardOpenOption.WRITE))) {
            content.writeTo(out);
        }
    }
}
