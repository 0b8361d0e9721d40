# `goreleaser release --snapshot --clean` builds every archive and package into dist/. It runs on x86-64 Linux
# with Debian's gcc-aarch64-linux-gnu. On a tagged commit, use `--skip=publish` in place of `--snapshot`.
version: 2
project_name: swrun

before:
  hooks:
    - .ci/write-extras

builds:
  - &build
    id: linux
    main: ./cmd/swrun
    targets: [linux_amd64, linux_arm64]
    env:
      - CGO_ENABLED=1
      - CC={{ if eq .Arch "arm64" }}aarch64-linux-gnu-gcc{{ else }}gcc{{ end }}
    flags: [-trimpath, -buildvcs=false]
    # The symbols stay, since swrun debug needs them.
    ldflags:
      - -w
      - -X github.com/swrun/swrun/internal/command.releaseVersion={{ .Version }}
      - -X github.com/swrun/swrun/internal/command.releaseCommit={{ .FullCommit }}
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *build
    id: others
    targets: [darwin_arm64, windows_amd64]
    env: [CGO_ENABLED=0]
  - <<: *build
    id: intel-mac
    skip: '{{ isEnvSet "CI" }}' # it has no code of its own
    targets: [darwin_amd64]
    env: [CGO_ENABLED=0]

snapshot:
  version_template: '{{ incpatch .Version }}-dev.{{ time "20060102" }}.g{{ .ShortCommit }}'

archives:
  - wrap_in_directory: true
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README*.md
      - CHANGELOG.md
      - docs/**/*.md
      - docs/report.png
      - examples/**/*
      - {src: .extras/completions/*, dst: completions, strip_parent: true}
      - {src: .extras/man/*, dst: man, strip_parent: true}

nfpms:
  - formats: [deb, rpm]
    ids: [linux]
    file_name_template: "{{ .ConventionalFileName }}"
    maintainer: The swrun authors
    license: MIT
    section: science
    description: |-
      Simulator of the Sunway SW26010pro many-core processor
      It runs C, C++, Fortran and Go programs, checks them, and says how long they would take on the chip.
    contents:
      - {src: .extras/completions/swrun.bash, dst: /usr/share/bash-completion/completions/swrun}
      - {src: .extras/completions/swrun.fish, dst: /usr/share/fish/vendor_completions.d/swrun.fish}
      - {src: .extras/completions/swrun.zsh, dst: /usr/share/zsh/vendor-completions/_swrun, packager: deb}
      - {src: .extras/completions/swrun.zsh, dst: /usr/share/zsh/site-functions/_swrun, packager: rpm}
      - {src: .extras/man/*, dst: /usr/share/man/man1/}
      - {src: .extras/doc, dst: /usr/share/doc/swrun, type: tree}
      - {src: LICENSE, dst: /usr/share/doc/swrun/copyright, packager: deb}
    overrides:
      deb:
        # GCC 12 is the one release that Debian 12 and 13 and Ubuntu 22.04 and 24.04 all have.
        dependencies: [libc6 (>= 2.34), gcc-12, g++-12, gfortran-12, gcc-12-plugin-dev]
        recommends: [make]
        suggests: [gdb, openmpi-bin, libopenmpi-dev]
      rpm:
        dependencies: [glibc >= 2.34, gcc >= 12, gcc-c++, gcc-gfortran, gcc-plugin-devel]
        recommends: [make]
        suggests: [gdb, openmpi-devel]

changelog:
  disable: true
release:
  disable: true
