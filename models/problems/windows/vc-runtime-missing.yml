title: The Visual C++ runtime is missing
explanation: The program needs Microsoft's C++ runtime, which Windows does not include.
signs:
  - pattern: '\b(VCRUNTIME140(_1)?|MSVCP140(_\d)?)\.dll\W* (was not found|is missing|not found|could not be found)'
  - pattern: '(missing|not find|not find the DLL\(s\)|找不到) ?\W?(VCRUNTIME140(_1)?|MSVCP140(_\d)?)\.dll'
beats: [library-not-found]
advice:
  - Install the current Visual C++ Redistributable from Microsoft, x64 or x86 to match the program. Never take a single DLL from another site.
examples:
  - {title: Launcher shows a system error, text: "The code execution cannot proceed because MSVCP140.dll was not found."}
  - {title: vcruntime140_1.dll is missing, text: A dialog says so when I start the game.}
look_alikes:
  - {title: Nightly does not start, text: "The code execution cannot proceed because VCRUNTIME140D.dll was not found."}
