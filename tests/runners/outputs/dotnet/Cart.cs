// An adapter with tests of its own, so that the real `dotnet test` runs with no package from NuGet.
using System;
using System.Collections.Generic;
using System.Linq;
using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;
[FileExtension(".dll"), DefaultExecutorUri("executor://cart"), ExtensionUri("executor://cart")]
public class Cart : ITestDiscoverer, ITestExecutor {
  static IEnumerable<TestCase> Cases(IEnumerable<string> sources) =>
    new[] { "Adds", "Later", "Subtracts" }.Select(name => new TestCase("Shop.Cart." + name, new Uri("executor://cart"), sources.First()));
  public void DiscoverTests(IEnumerable<string> sources, IDiscoveryContext context, IMessageLogger log, ITestCaseDiscoverySink sink) {
    foreach (var test in Cases(sources)) sink.SendTestCase(test);
  }
  public void RunTests(IEnumerable<string> sources, IRunContext context, IFrameworkHandle run) => RunTests(Cases(sources), context, run);
  public void RunTests(IEnumerable<TestCase> tests, IRunContext context, IFrameworkHandle run) {
    var filter = context.GetTestCaseFilter(null, _ => null);
    foreach (var test in tests.Where(test => filter?.MatchTestCase(test, _ => test.FullyQualifiedName) ?? true)) {
      var fails = test.DisplayName.EndsWith("Subtracts") && Environment.GetEnvironmentVariable("BAD") != null;
      if (fails && Environment.GetEnvironmentVariable("BAD") == "crash") Environment.Exit(3);
      var outcome = fails ? TestOutcome.Failed : test.DisplayName.EndsWith("Later") ? TestOutcome.Skipped : TestOutcome.Passed;
      run.RecordResult(new TestResult(test) { Outcome = outcome, ErrorMessage = fails ? "Assert.AreEqual failed. Expected:<2>. Actual:<8>." : null, ErrorStackTrace = fails ? "   at Shop.Cart.Subtracts() in /src/Cart.cs:line 9" : null });
    }
  }
  public void Cancel() {}
}
