package io.towtank;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.towtank.core.kubelet.NodeGroup;
import java.util.Collection;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The rules of {@code docs/architecture.md} that a machine can check. */
class ArchitectureTest {
    private static final String[] SIMULATOR = {"io.towtank.core..", "io.towtank.plugins.."};

    private static final String[] MACHINERY = {
        "io.towtank.core.actor.runtime",
        "io.towtank.core.api.admission",
        "io.towtank.core.api.kinds",
        "io.towtank.core.api.patch",
        "io.towtank.core.api.server",
        "io.towtank.core.api.store",
        "io.towtank.core.availability.ledger",
        "io.towtank.core.diagnostic.log",
        "io.towtank.core.engine.loop",
        "io.towtank.core.journal.recorder",
        "io.towtank.core.manifest.reader"
    };

    static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("test-classes"))
            .importPackages("io.towtank");

    @Test
    void aModuleDependsOnlyOnThoseBeforeIt() {
        forbid("io.towtank.core..", "io.towtank.plugins..", "io.towtank.scenarios..");
        forbid("io.towtank.plugins..", "io.towtank.scenarios..");
    }

    @Test
    void stockPluginsUseOnlyWhatAUsersPluginCan() {
        forbid("io.towtank.plugins..", MACHINERY);
        // The kit for controllers could have been written by a user.
        forbid("io.towtank.core.actor", MACHINERY);
    }

    @Test
    void theCloudAndTheMetricsServerUseOnlyTheirInterfacesToTheKubelet() {
        noClasses()
                .that()
                .resideInAnyPackage("io.towtank.core.cloud", "io.towtank.core.metrics")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("io.towtank.core.kubelet.(MachineManager|KubeletConfig|Annotations|HpaTargetUsage)")
                .check(MAIN);
    }

    @Test
    void theEngineKnowsNothingOfKubernetes() {
        classes()
                .that()
                .resideInAPackage("io.towtank.core.engine..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("io.towtank.core.engine..", "java..", "org.jspecify..")
                .check(MAIN);
    }

    @Test
    void fabric8StaysAtTheDoor() {
        noClasses()
                .that()
                .resideInAnyPackage(SIMULATOR)
                .and()
                .resideOutsideOfPackages(
                        "io.towtank.core", "io.towtank.core.manifest..", "io.towtank.core.api.server..")
                .and()
                .doNotBelongToAnyOf(NodeGroup.Builder.class)
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.fabric8..")
                .check(MAIN);
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("io.towtank.(**)").should().beFreeOfCycles().check(MAIN);
    }

    @Test
    void everyPackageSaysWhatItIsFor() {
        assertThat(MAIN.stream().map(JavaClass::getPackageName).distinct())
                .allMatch(name -> MAIN.contain(name + ".package-info"), "has a package-info.java");
    }

    @Test
    void theSimulatorReadsNoWallClockAndNoSharedChance() {
        forbidCalls(
                "java\\.lang\\.System\\.(currentTimeMillis|nanoTime|identityHashCode)",
                "java\\.time\\.\\w+\\.(now|system\\w*)",
                "java\\.lang\\.(Strict)?Math\\.random",
                "java\\.util\\.UUID\\.randomUUID",
                "java\\.util\\.Collections\\.shuffle",
                "java\\.util\\.(Locale|TimeZone)\\.getDefault",
                "java\\.(util|security)\\.(concurrent\\.)?\\w*Random\\..*");
    }

    /** Their order of iteration changes from one JVM to the next. */
    @Test
    void theSimulatorUsesNoCollectionWithARandomOrder() {
        forbidCalls(
                "java\\.util\\.(Set|Map)\\.copyOf",
                "java\\.util\\.stream\\.Collectors\\.toUnmodifiable(Set|Map)",
                "java\\.util\\.(IdentityHashMap|WeakHashMap)\\.(keySet|values|entrySet|forEach)");
    }

    @Test
    void theSimulatorRunsOnOneThread() {
        forbidCalls(
                "java\\.lang\\.Thread\\.(<init>|sleep)",
                "java\\.util\\.concurrent\\.(Executors|CompletableFuture|ForkJoinPool)\\..*",
                "java\\.util\\..*\\.(parallel|parallelStream)");
    }

    @Test
    void thereIsNoStaticMutableState() {
        fields().that()
                .areStatic()
                .and()
                .doNotHaveModifier(JavaModifier.SYNTHETIC)
                .should()
                .beFinal()
                .andShould()
                .notHaveRawType(DescribedPredicate.describe(
                        "a modifiable collection",
                        type -> !type.isInterface()
                                && (type.isAssignableTo(Collection.class) || type.isAssignableTo(Map.class))))
                .check(MAIN);
    }

    private static void forbid(String from, String... to) {
        noClasses()
                .that()
                .resideInAPackage(from)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(to)
                .check(MAIN);
    }

    private static void forbidCalls(String... patterns) {
        String any = String.join("|", patterns);
        DescribedPredicate<JavaAccess<?>> matching = DescribedPredicate.describe(
                any, access -> (access.getTargetOwner().getName() + "." + access.getName()).matches(any));
        noClasses()
                .that()
                .resideInAnyPackage(SIMULATOR)
                .should()
                .accessTargetWhere(matching)
                .check(MAIN);
    }
}
