package dev.rowferry.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final Pattern ENGINE_NAME =
      Pattern.compile("(?i)mysql|mariadb|postgres|sql_?server|mssql|oracle|teradata");

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("/dev/rowferry/testing/"))
          .importPackages("dev.rowferry");

  @Test
  void modulesUseOnlyThoseBelowThem() {
    layeredArchitecture()
        .consideringOnlyDependenciesInAnyPackage("dev.rowferry..")
        .withOptionalLayers(true)
        .layer("proto")
        .definedBy("dev.rowferry.proto..")
        .layer("store")
        .definedBy("dev.rowferry.store..")
        .layer("agent")
        .definedBy("dev.rowferry.agent..")
        .layer("controller")
        .definedBy("dev.rowferry.controller..")
        .layer("cli")
        .definedBy("dev.rowferry.cli..")
        .whereLayer("proto")
        .mayNotAccessAnyLayer()
        .whereLayer("store")
        .mayOnlyAccessLayers("proto")
        .whereLayer("agent")
        .mayOnlyAccessLayers("proto", "store")
        .whereLayer("controller")
        .mayOnlyAccessLayers("proto")
        .ensureAllClassesAreContainedInArchitecture()
        .check(PRODUCT);
  }

  @Test
  void jobsAndLogsKnowNothingOfJdbc() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.rowferry.proto..", "dev.rowferry.store..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.sql..", "javax.sql..")
        .check(PRODUCT);
  }

  @Test
  void onlyDialectsKnowAnEnginesDialect() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..dialect..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..dialect.*..")
        .check(PRODUCT);
  }

  /**
   * SQLite is left out because it also holds the reader's state, and the controller because its own
   * store is no user's database.
   */
  @Test
  void onlyDialectsNameAnEngine() {
    assertThat(
            PRODUCT.stream()
                .filter(type -> !type.getPackageName().matches(".*\\.(dialect|controller)\\b.*"))
                .flatMap(ArchitectureTest::namesIn)
                .filter(name -> ENGINE_NAME.matcher(name).find()))
        .isEmpty();
  }

  private static Stream<String> namesIn(JavaClass type) {
    return Stream.concat(
        type.getMembers().stream().map(member -> member.getFullName()),
        type.getDirectDependenciesFromSelf().stream().map(use -> use.getDescription()));
  }
}
