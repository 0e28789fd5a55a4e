package io.towtank;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.opentest4j.TestAbortedException;

class ProgramsTest {
    @Test
    void aMissingProgramSkipsTheTestExceptInCi() {
        assertThatThrownBy(() -> Programs.find(Map.of(), "kubectl")).isInstanceOf(TestAbortedException.class);
        assertThatThrownBy(() -> Programs.find(Map.of("CI", "true"), "kubectl"))
                .isInstanceOf(AssertionError.class)
                .hasMessage("kubectl is neither in K8S_BIN nor on the PATH");
    }
}
