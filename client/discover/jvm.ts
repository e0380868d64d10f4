import { relative } from 'node:path';
import { type Check, type Folder, quoted } from './folder.ts';

const GRADLE_FILES = ['build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'];
const CHANGES_REPORTS =
  /<(?:skipTests|maven\.test\.skip|skip|disableXmlReport)>\s*(?!false)|<(?:reportsDirectory|disable)>|<build>\s*<directory>/;

/** The nearest wrapper script, which pins the tool's version, or else the installed tool. */
function launcher(folder: Folder, wrapper: string, installed: string): string {
  const home = folder.lineage().find((place) => place.has(wrapper));
  if (!home) return installed;
  const path = quoted(`${relative(folder.path, home.path) || '.'}/${wrapper}`);
  return home.isExecutable(wrapper) ? path : `sh ${path}`;
}

const pomOf = (folder: Folder) => folder.text('pom.xml').replace(/<!--.*?-->/gs, '');

export function mavenChecks(folder: Folder): Check[] {
  if (!folder.has('pom.xml')) return [];
  // A module is built from the top, so that the modules it depends on are built too.
  const top = folder
    .lineage()
    .reduce((module, place) =>
      pomOf(place).includes(`<module>${relative(place.path, module.path)}<`) ? place : module,
    );
  const reactor =
    top === folder
      ? ''
      : ` -f ${quoted(relative(folder.path, `${top.path}/pom.xml`))} -pl ${quoted(relative(top.path, folder.path))} -am`;
  const maven = `${launcher(folder, 'mvnw', 'mvn')}${reactor}`;
  const writesReports =
    folder.has('src/test/java', 'src/test/kotlin') &&
    !folder.lineage().some((place) => CHANGES_REPORTS.test(pomOf(place)));
  const report = writesReports ? 'target/surefire-reports/TEST-*.xml' : undefined;
  return [
    { kind: 'test', description: 'Tests pass', command: `${maven} test`, report },
    { kind: 'other', description: 'The build verifies', command: `${maven} verify` },
  ];
}

/** No report: Gradle leaves the old one in place when it finds the tests up to date. */
export function gradleChecks(folder: Folder): Check[] {
  if (!folder.has(...GRADLE_FILES)) return [];
  const gradle = launcher(folder, 'gradlew', 'gradle');
  return [
    { kind: 'test', description: 'Tests pass', command: `${gradle} test` },
    { kind: 'other', description: 'Checks pass', command: `${gradle} check` },
  ];
}
