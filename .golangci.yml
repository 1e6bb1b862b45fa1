version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - intrange
    - lll
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
  settings:
    depguard:
      rules:
        templates:
          files: ["!$test"]
          deny:
            - pkg: html/template
              desc: It makes the linker keep every exported method, which adds 9 MB to the program.
            - pkg: text/template
              desc: It makes the linker keep every exported method, which adds 9 MB to the program.
    errcheck:
      exclude-functions:
        - (io.Closer).Close
    misspell:
      locale: US
      # Queries accept British spelling.
      ignore-rules: [colour, colours, colourful, colourless, grey, greyscale, centre]
  exclusions:
    presets: [std-error-handling]
    rules:
      # The description of a kernel reads best when operations need no prefix.
      - path: _asm\.go$
        linters: [revive, staticcheck]
        text: dot.imports|package-comments
formatters:
  enable: [gofmt, goimports]
