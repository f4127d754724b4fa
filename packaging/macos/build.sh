#!/bin/sh
# UNTESTED: this has never been run on a Mac. It builds dist/psos.dmg, and needs micromamba and Xcode's tools.
set -eu
cd "$(dirname "$0")/../.."

app="$PWD/dist/macos/Personal Singularity OS.app"
runtime="$app/Contents/Resources/runtime"
rm -rf dist/macos
mkdir -p "$app/Contents/MacOS" "$app/Contents/Resources"

# Many tools fail in a path with spaces, so the runtime is moved into the app once it is whole.
micromamba create --yes --always-copy --override-channels --channel conda-forge --prefix dist/macos/runtime \
    python=3.11 pip tesseract
CMAKE_ARGS="-DGGML_NATIVE=OFF -DLLAVA_BUILD=OFF" dist/macos/runtime/bin/python3 -I -m pip install .
mv dist/macos/runtime "$runtime"
cp LICENSE "$app/Contents/Resources"

cat > "$app/Contents/MacOS/psos" <<'START'
#!/bin/sh
runtime=$(cd "$(dirname "$0")/../Resources/runtime" && pwd)
export PATH="$PATH:$runtime/bin" TESSDATA_PREFIX="$runtime/share/tessdata" PYTHONDONTWRITEBYTECODE=1
export SSL_CERT_FILE="${SSL_CERT_FILE:-$runtime/ssl/cacert.pem}"
exec "$runtime/bin/python3" -E -s -P -B -m psos "$@"
START
chmod +x "$app/Contents/MacOS/psos"

/usr/libexec/PlistBuddy "$app/Contents/Info.plist" \
    -c "Add CFBundleExecutable string psos" \
    -c "Add CFBundleIdentifier string app.psos" \
    -c "Add CFBundleName string Personal Singularity OS" \
    -c "Add CFBundlePackageType string APPL" \
    -c "Add NSHighResolutionCapable bool true"

"$app/Contents/MacOS/psos" doctor
# Signed for this Mac only. Another needs a Developer ID, and notarisation.
codesign --force --deep --sign - "$app"
hdiutil create -ov -volname psos -srcfolder dist/macos dist/psos.dmg
