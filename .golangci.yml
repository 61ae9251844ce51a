version: "2"

run:
  timeout: 10m

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - misspell
    - nolintlint
    - revive
    - unconvert
  settings:
    # Imports run from cmd to web to sandbox to playground to compiler. A test may use any layer.
    depguard:
      rules:
        web:
          files: ["${base-path}/web/**", "!$test"]
          deny:
            - { pkg: unwind/cmd, desc: it is a higher layer }
        sandbox:
          files: ["${base-path}/sandbox/**", "!$test"]
          deny:
            - { pkg: unwind/cmd, desc: it is a higher layer }
            - { pkg: unwind/web, desc: it is a higher layer }
            - { pkg: unwind/static, desc: it is a higher layer }
        playground:
          files: ["${base-path}/playground/**", "!$test"]
          deny:
            - { pkg: unwind/cmd, desc: it is a higher layer }
            - { pkg: unwind/web, desc: it is a higher layer }
            - { pkg: unwind/static, desc: it is a higher layer }
            - { pkg: unwind/sandbox, desc: it is a higher layer }
            - { pkg: unwind/compiler/backend, desc: only a playground.Host may reach the system }
            - { pkg: unwind/compiler/toolchain, desc: only a playground.Host may reach the system }
            - { pkg: os, desc: only a playground.Host may reach the system }
            - { pkg: net, desc: only a playground.Host may reach the system }
            - { pkg: syscall, desc: only a playground.Host may reach the system }
            - { pkg: golang.org/x/sys, desc: only a playground.Host may reach the system }
        compiler:
          files: ["${base-path}/compiler/**", "${base-path}/internal/**", "!$test"]
          deny:
            - { pkg: unwind/cmd, desc: it is a higher layer }
            - { pkg: unwind/web, desc: it is a higher layer }
            - { pkg: unwind/static, desc: it is a higher layer }
            - { pkg: unwind/sandbox, desc: it is a higher layer }
            - { pkg: unwind/playground, desc: it is a higher layer }
    revive:
      rules:
        - name: exported
        - name: package-comments
  exclusions:
    presets:
      - std-error-handling
    paths:
      - node_modules

formatters:
  enable:
    - gofmt
