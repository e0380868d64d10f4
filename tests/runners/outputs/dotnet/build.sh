set -eu
sdk=$(echo "$DOTNET_ROOT"/sdk/*)
libraries=$(echo "$DOTNET_ROOT"/packs/Microsoft.NETCore.App.Ref/*/ref/*)
dotnet "$sdk/Roslyn/bincore/csc.dll" -nologo -target:library -out:Cart.TestAdapter.dll -lib:"$sdk" -lib:"$libraries" \
  -r:Microsoft.VisualStudio.TestPlatform.ObjectModel.dll,System.Runtime.dll,System.Linq.dll,System.Collections.dll Cart.cs
