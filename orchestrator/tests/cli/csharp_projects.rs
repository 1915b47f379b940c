//! C# as its users have it: project files, missing libraries and whole sessions.

use std::fs;

use crate::support::Project;

const TAX: &str = "public static class Tax\n{\n    public static int On(int net) { return net > 100 ? 20 : 0; }\n}\n";

#[test]
fn without_an_sdk_csharp_says_how_to_get_one() {
    let project = Project::of(&[("Tax.cs", TAX)]);
    for line in ["pin Tax.cs", "start Tax.cs", "start --demo=csharp", "apply rename Tax.cs:3:30 price"] {
        let output = project.command(line).env("PATH", "").output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(7) && said.contains("Install the .NET SDK 8"), "{line}: {output:?}");
    }
    project.run("pin Tax.cs --set interpreter=/bin/sh", 7).says("is not the `dotnet` of an SDK");
}

#[test]
fn a_collaborator_gets_an_interface_and_a_parameter_or_neither() {
    let sensor = "public class Sensor\n{\n    public int Read() { return 4; }\n}\n";
    let alarm = "public class Alarm\n{\n    Sensor sensor = new Sensor();\n    public bool Rings() { return sensor.Read() > 3; }\n}\n";
    let Some(project) = Project::with_dotnet(&[("Sensor.cs", sensor), ("Alarm.cs", alarm)]) else { return };
    project.run("apply inject Alarm.cs:3:21 class --interface ISensor", 6).says("reserved word");
    assert_eq!(project.read("Sensor.cs"), sensor);
    project.run("apply inject Alarm.cs:3:21 sensor --interface ISensor", 0);
    assert!(project.read("Sensor.cs").starts_with("public interface ISensor\n{\n    int Read();\n}\n"));
    let alarm = project.read("Alarm.cs");
    assert!(alarm.contains("ISensor sensor;") && alarm.contains("public Alarm(ISensor sensor = null)"), "{alarm}");
}

#[test]
fn an_edit_relies_on_no_import_that_its_file_lacks() {
    let code = "static class Tax { public static int On(int net) { return System.Math.Abs(net); } }";
    let Some(project) = Project::with_dotnet(&[("Tax.cs", code)]) else { return };
    project.run("apply inject Tax.cs:1:59 size", 0).says("System.Func<int, int> size = null");
}

#[test]
fn an_old_solution_is_compiled_as_its_project_files_say() {
    let shop = r#"<Project xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
  <PropertyGroup Condition=" '$(Configuration)|$(Platform)' == 'Debug|AnyCPU' "><DefineConstants>EU</DefineConstants></PropertyGroup>
  <PropertyGroup Condition=" '$(Configuration)' == 'Release' "><DefineConstants></DefineConstants></PropertyGroup>
  <ItemGroup><Compile Include="code\till.cs" /><ProjectReference Include="..\Rates\Rates.csproj" /></ItemGroup>
</Project>"#;
    let till = "using Acme.Printing;
public class Till
{
#if EU
    public int Due(int net) { return net + Rate.Sum() + 1000; }
#endif
    public int Print(int copies)
    {
        try { Printer.Send(copies); } catch { return -1; }
        return copies;
    }
}";
    let specs = r#"<Project>
  <ItemGroup>
    <Reference Include="Microsoft.VisualStudio.QualityTools.UnitTestFramework" />
    <ProjectReference Include="..\Shop\Shop.csproj" />
  </ItemGroup>
</Project>"#;
    let rates = r#"<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><ImplicitUsings>enable</ImplicitUsings></PropertyGroup></Project>"#;
    let Some(project) = Project::with_dotnet(&[
        ("Shop/Shop.csproj", shop),
        ("Shop/Code/Till.cs", till),
        ("Shop/Code/OldRate.cs", "public static class Rate { public static int Sum() { return 0; } }"),
        ("Rates/Rates.csproj", rates),
        ("Rates/Rate.cs", "public static class Rate { public static int Sum() => new[] { 200, 30 }.Sum(); }"),
        ("Specs/Specs.csproj", specs),
    ]) else {
        return;
    };
    project.run("pin Shop/Code/Till.cs", 0).says("`Printer`");
    let tests = project.read("Specs/TillCharacterisationTests.cs");
    assert!(tests.contains("[TestMethod]") && tests.contains("Assert.AreEqual(123"), "{tests}");
    assert!(!tests.contains(".Print("), "{tests}");
    assert!(project.read("Specs/Specs.csproj").contains(r#"<Compile Include="TillCharacterisationTests.cs" />"#));
}

#[test]
fn properties_get_their_collaborators_and_resources_their_texts() {
    let gate = r#"public interface IGuests { bool Has(int id); }
public class Gate
{
    public IGuests Guests { get; set; }
    public string Greet(int id) { return Guests.Has(id) ? Texts.All.GetString("Welcome") : ""; }
    public string Logo() { try { return new System.Resources.ResourceManager(typeof(Gate)).GetString("Logo"); } catch { return null; } }
}"#;
    let designer = r#"using System.Resources;
static class Texts { public static ResourceManager All => new ResourceManager("Hall.Texts", typeof(Texts).Assembly); }"#;
    let texts = r#"<root><data name="Welcome"><value>Come in</value></data></root>"#;
    let files = [("Gate.cs", gate), ("Texts.Designer.cs", designer), ("Texts.resx", texts)];
    let Some(project) = Project::with_dotnet(&files) else { return };
    let reply = project.run("pin Gate.cs --jobs 1", 0);
    assert_eq!(reply.json["suspected_bugs"], serde_json::json!([]));
    let tests = project.read(reply.json["tests"][0].as_str().unwrap());
    assert!(tests.contains("gate.Guests = ") && tests.contains("\"Come in\"") && !tests.contains(".Logo("), "{tests}");
    reply.says("it needs an embedded resource");
}

#[test]
fn the_demo_goes_through_a_whole_session() {
    let Some(project) = Project::with_dotnet(&[]) else { return };
    let reply = project.walk_demo("--demo=csharp --set steps=naming");
    assert_eq!(reply.at("/summary/changes/0/verdict"), "same");
    let controller = project.read("refactor-demo/Parking/Controllers/PermitController.cs");
    assert!(controller.contains("var permit = ") && controller.contains("var quote = "), "{controller}");
    let written = fs::read_dir(project.path("refactor-demo/Parking.Tests")).unwrap().count();
    assert_eq!(written, 3, "the tests, their support and their project");
}
