package dev.unstale;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses CLASSES = new ClassFileImporter().importPath("target/classes");

  @ParameterizedTest
  @CsvSource({
    "io.debezium.., dev.unstale.source.debezium",
    "org.apache.kafka.connect.., dev.unstale.source.debezium",
    "org.apache.kafka.clients.., dev.unstale.source.kafka",
    "org.apache.kafka.., dev.unstale.source..",
    "java.sql.., dev.unstale.source..",
    "io.lettuce.., dev.unstale.cache",
    "picocli.., dev.unstale.cli"
  })
  void aLibraryIsUsedInOnePlace(String library, String place) {
    noClasses()
        .that()
        .resideOutsideOfPackage(place)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(CLASSES);
  }

  @Test
  void mappingDoesNoInputOrOutput() {
    noClasses()
        .that()
        .resideInAPackage("dev.unstale.mapping..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.nio.file..", "java.nio.channels..", "java.net..", "org.slf4j..")
        .check(CLASSES);
  }

  @Test
  void onlyTheCommandLineChoosesADatabase() {
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.unstale.cli", "dev.unstale.source.*")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.unstale.source.*")
        .check(CLASSES);
  }

  @Test
  void packagesDependOneWay() {
    slices().matching("dev.unstale.(*)..").should().beFreeOfCycles().check(CLASSES);
  }
}
