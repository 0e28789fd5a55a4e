package io.towtank.promised;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.DocTrees;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;

/** Javadoc's own check of missing comments would also ask for a tag on every parameter and result. */
class JavadocTest {
    private final List<String> documented = new ArrayList<>();
    private final List<String> bare = new ArrayList<>();

    @Test
    void everyPromisedTypeAndMethodHasJavadoc() throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        try (StandardJavaFileManager files = javac.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
            JavacTask task = (JavacTask)
                    javac.getTask(null, files, null, null, null, files.getJavaFileObjectsFromPaths(sources()));
            for (CompilationUnitTree unit : task.parse()) {
                unit.getTypeDecls()
                        .forEach(type -> visit(DocTrees.instance(task), new TreePath(new TreePath(unit), type), ""));
            }
        }

        assertThat(documented).contains("Simulation", "Simulation.runFor", "Filtering.Reads");
        assertThat(bare).isEmpty();
    }

    private static List<Path> sources() throws IOException {
        List<Path> sources = new ArrayList<>();
        for (String module : List.of("sim-core", "sim-plugins", "sim-scenarios")) {
            try (Stream<Path> all = Files.walk(Path.of("..", module, "src/main/java"))) {
                all.filter(file -> file.toString().endsWith(".java")
                                && !file.toString().contains("internal"))
                        .forEach(sources::add);
            }
        }
        return sources;
    }

    private void visit(DocTrees docs, TreePath path, String outer) {
        if (path.getLeaf() instanceof ClassTree type && isPublic(type.getModifiers(), path)) {
            String name = outer + type.getSimpleName();
            (docs.getDocComment(path) == null ? bare : documented).add(name);
            type.getMembers().forEach(member -> visit(docs, new TreePath(path, member), name + "."));
        } else if (path.getLeaf() instanceof MethodTree method
                && isPublic(method.getModifiers(), path)
                && method.getReturnType() != null
                && !method.getModifiers().toString().contains("@Override")) {
            (docs.getDocComment(path) == null ? bare : documented).add(outer + method.getName());
        }
    }

    private static boolean isPublic(ModifiersTree modifiers, TreePath path) {
        Tree.Kind around = path.getParentPath().getLeaf().getKind();
        return (around == Tree.Kind.INTERFACE || around == Tree.Kind.ANNOTATION_TYPE)
                ? !modifiers.getFlags().contains(Modifier.PRIVATE)
                : modifiers.getFlags().contains(Modifier.PUBLIC);
    }
}
