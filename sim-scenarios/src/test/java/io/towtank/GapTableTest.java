package io.towtank;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaField;
import io.towtank.core.diagnostic.Gap;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The manual's table of gaps is made from the constants. {@code -Dtowtank.rewrite=true} writes it anew. */
class GapTableTest {
    private static final String HEADER = "| Code | Arises when |\n| --- | --- |\n";

    @Test
    void listsEveryGapOnce() throws IOException, IllegalAccessException {
        List<Gap> gaps = new ArrayList<>();
        for (JavaClass type : ArchitectureTest.MAIN) {
            for (JavaField field : type.getFields()) {
                if (field.getRawType().isEquivalentTo(Gap.class)) {
                    Field constant = field.reflect();
                    constant.setAccessible(true);
                    gaps.add((Gap) constant.get(null));
                }
            }
        }
        String table = gaps.stream()
                .sorted(Comparator.comparing(Gap::code))
                .map(gap -> "| `" + gap.code() + "`" + (gap.hinders() ? " †" : "") + " | " + gap.summary() + " |\n")
                .collect(Collectors.joining("", HEADER, ""));
        Path page = Docs.page("fidelity.md");
        String written = Docs.find(page, "(?m)^\\| Code \\| Arises when \\|\n(\\|.*\n)+")
                .get(0)
                .group();
        if (Boolean.getBoolean("towtank.rewrite")) {
            Files.writeString(page, Files.readString(page).replace(written, table));
        }

        assertThat(gaps).extracting(Gap::code).doesNotHaveDuplicates();
        assertThat(written).isEqualTo(table);
    }
}
