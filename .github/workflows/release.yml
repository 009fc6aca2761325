# Builds each system's installer on that system, and tests what was installed. See docs/building.md.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  # For Windows and macOS. uv's builds of Python can be moved, as the one that ships with the app must be.
  UV_PYTHON: "3.11"
  UV_PYTHON_PREFERENCE: only-managed

jobs:
  linux:
    runs-on: ubuntu-22.04 # the oldest glibc to be supported
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install the tools and Qt's libraries
        run: |
          sudo apt-get update
          sudo apt-get install --yes debian-archive-keyring debootstrap dpkg-dev imagemagick
          python -c "from installers.system_packages import *; provide(FOR_TESTING)"
      - run: python installers/build.py
      - name: Install, use, upgrade and remove it in a clean Debian
        run: sudo "$(command -v python)" installers/linux/trial.py dist/*.deb --archive dist/*.tar.gz
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: |
            dist/*.deb
            dist/*.tar.gz

  windows:
    runs-on: windows-2022
    env:
      IS_SIGNED: ${{ secrets.WINDOWS_CERTIFICATE != '' }}
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - run: choco install nsis --no-progress --yes
      - name: Import the certificate
        if: env.IS_SIGNED == 'true'
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          $file = Join-Path $env:RUNNER_TEMP certificate.pfx
          [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:CERTIFICATE))
          $password = ConvertTo-SecureString $env:PASSWORD -AsPlainText -Force
          $imported = Import-PfxCertificate $file -CertStoreLocation Cert:\CurrentUser\My -Password $password
          Remove-Item $file
          "DESKHAND_SIGNING_THUMBPRINT=$($imported.Thumbprint)" >> $env:GITHUB_ENV
      - run: uv run --no-project installers/build.py
      - name: Install it and run the smoke test
        run: |
          Start-Process (Get-Item dist\*-setup.exe).FullName /S -Wait
          uv run --no-project installers/smoke.py --no-gl "$env:LOCALAPPDATA\Programs\Deskhand\deskhand.exe"
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: dist/*-setup.exe

  macos:
    runs-on: macos-15
    env:
      IS_SIGNED: ${{ secrets.MACOS_CERTIFICATE != '' }}
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - name: Import the certificate and the notary's credentials
        if: env.IS_SIGNED == 'true'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_APP_PASSWORD }}
          APPLE_TEAM: ${{ secrets.APPLE_TEAM_ID }}
        run: |
          lock=$(openssl rand -hex 16)
          security create-keychain -p "$lock" build.keychain
          security set-keychain-settings -t 21600 build.keychain
          security list-keychains -d user -s build.keychain login.keychain
          security default-keychain -s build.keychain
          security unlock-keychain -p "$lock" build.keychain
          base64 --decode <<< "$CERTIFICATE" > "$RUNNER_TEMP/certificate.p12"
          security import "$RUNNER_TEMP/certificate.p12" -k build.keychain -P "$PASSWORD" -T /usr/bin/codesign
          rm "$RUNNER_TEMP/certificate.p12"
          security set-key-partition-list -S apple-tool:,apple: -s -k "$lock" build.keychain > /dev/null
          echo "DESKHAND_SIGNING_IDENTITY=Developer ID Application" >> "$GITHUB_ENV"
          if [ -n "$APPLE_ID" ]; then
            xcrun notarytool store-credentials deskhand \
              --apple-id "$APPLE_ID" --password "$APPLE_PASSWORD" --team-id "$APPLE_TEAM"
            echo "DESKHAND_NOTARY_PROFILE=deskhand" >> "$GITHUB_ENV"
          fi
      - run: uv run --no-project installers/build.py
      - name: Install it and run the smoke test
        run: |
          hdiutil attach dist/*.dmg -nobrowse -mountpoint "$RUNNER_TEMP/image"
          ditto "$RUNNER_TEMP/image/Deskhand.app" /Applications/Deskhand.app
          uv run --no-project installers/smoke.py --no-gl /Applications/Deskhand.app/Contents/MacOS/deskhand
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: dist/*.dmg

  draft:
    needs: [linux, windows, macos]
    if: ${{ !cancelled() && needs.linux.result == 'success' && github.ref_type == 'tag' }}
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft a release of those that passed
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- * > "$RUNNER_TEMP/SHA256SUMS"
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes ./* "$RUNNER_TEMP/SHA256SUMS"
