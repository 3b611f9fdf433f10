title: Module removed from Python
explanation: Python 3.12 dropped `distutils` and `imp`, and 3.13 dropped `cgi`, `imghdr`, `audioop` and others. An older package still imports one.
silent_in: [python/cpython, pypa/setuptools]
signs:
  - pattern: 'No module named [''"‘](distutils|imp|asyncore|asynchat|cgi|cgitb|imghdr|sndhdr|(py)?audioop|aifc|telnetlib|pipes|crypt|lib2to3)[''"’]'
unless: '(?s)python3\.([6-9]|1[01])/[^\n]*\n[^\n]*\n\W*ModuleNotFoundError'  # there, a system package is missing
advice:
  - Upgrade the package that failed to build, or else the one whose file is last in the traceback. A pin or an upper bound often holds it at a release from before your Python.
  - {text: "Otherwise use Python 3.11. Where the import fails at run time, installing `setuptools` brings `distutils` back.", when: 'named .distutils'}
  - {text: Otherwise use Python 3.11., when: 'named .(imp|async\w+)\W'}
  - {text: "Otherwise use Python 3.12, or install `audioop-lts`.", when: 'named .(py)?audioop'}
  - {text: Otherwise use Python 3.12., unless: 'named .(distutils|imp|async\w+|(py)?audioop)\W'}
examples:
  - {title: Bot does not start on 3.13, text: "ModuleNotFoundError: No module named 'audioop'"}
look_alikes:
  - {title: get-pip fails on Ubuntu 20.04, text: "ModuleNotFoundError: No module named 'distutils.util'"}
