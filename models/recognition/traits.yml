# How to tell a report's runtime and system from its words, for `for` and `not_for` in a problem's file.
# A trace's language and the stated operating system come first. After that, the first pattern that matches wins.
runtimes:
  cpp: '\A[^\n]*(\bc\+\+|\bc api\b)'  # by the title alone, as issue forms ask everyone for their Python
  python: '\bpython|\w\.py\b|\b(pip3?|conda) install|\b(pytorch|torch\.\w|numpy|pandas|keras|jupyter|django|asyncio|dataloader|paddlepaddle)|\bimport (tensorflow|torch)|\btf\.\w'
  java: '\b(java|jvm|jdk|openjdk|kotlin|gradle|maven|spring boot|tomcat|hadoop|minecraft)\b|\w\.jar\b'
  go: '\bgolang|\bgoroutine|\bgo ?1\.\d|\bgo (version|run|test|build)\b|\w\.go\b'
  rust: '\b(rust|rustc|cargo|tokio)\b|\w\.rs\b'
  dotnet: '(^|\s)\.net\b|\b(dotnet|asp\.net|nuget|wpf|winforms)\b|\bc#|\w\.cs\b'
  ruby: '\b(ruby|rails|gemfile|sidekiq|bundle exec)\b|\w\.rb\b'
  lua: '\bluajit\b|\w\.lua\b'
  browser: '\b(browser|chrome|chromium|firefox|safari|web ?(app|page|site)|react|vue|angular)\b|\b(the|whole) page\b'
  node: '\bnode(\.?js|_modules|:? v?\d)|\b(npm|npx|yarn|pnpm|webpack|jest)\b'
systems:
  android: '\bandroid\b'
  windows: '\bwindows\b|\bwin ?(7|10|11|32|64)\b|\b[c-f]:\\|\w\.(dll|exe|pyd)\b|\bdll load|0xc00000|-1073741|\b3221225'
  macos: '\bmac ?(os|book)|\bos ?x\b|\bdarwin\b|\.dylib\b|\bdyld\b|\bhomebrew\b|EXC_BAD_|fault: 11'
  linux: '\b(linux|ubuntu|debian|centos|fedora|rhel|red hat|alpine|raspbian|wsl)|\w\.so\b|core dumped'
