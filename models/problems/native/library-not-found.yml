title: A shared library cannot be loaded
explanation: A native library that the program needs is missing, is another version, or is not on the search path.
silent_in: [pypa/pip, astral-sh/uv, python-poetry/poetry, pdm-project/pdm, conda/conda, prefix-dev/pixi]  # there, the installer chose the files
signs:
  - text: DLL load failed
    unless: 'paging file|error code -1073741795'
  - pattern: '[\w.+-]*: cannot open shared object file'
    unless: '\bdlerror|dso_loader|Could not (load dynamic|dlopen)|Warning|\bWARN|LD_PRELOAD|ignored|caused by: \[|^\W*W\d* '
  - text: cannot open shared object file
    when: '(Import|OS|Load|UnsatisfiedLink)Error|\A[^\n]*cannot open shared'
    unless: '\bdlerror|dso_loader|Could not (load dynamic|dlopen)|Warning|\bWARN|LD_PRELOAD|ignored|caused by: \[|\.so[.\d]*: cannot open shared object file'
  - text: error while loading shared libraries
    unless: 'static TLS|symbol'
  - pattern: 'Library not loaded: \S+'
    unless: 'Warning'
  - pattern: 'Could not find (the DLL\(s\) )?''[\w. ]+\.dll|\[WinError 126\]|DllNotFoundException|dlopen failed: library "[^"\n]+" not found|\bno \S+ in java\.library\.path|Can''t find dependent libraries|because [\w.-]+\.dll (was not found|is missing)|Could not load library lib\S+|Could not locate \w+\.dll|Error loading shared library \S+|Could not find module ''[^\n]*or one of its dependencies'
    unless: 'Warning|\bWARN|OpenCL'
  # TensorFlow prints this on every machine that lacks a GPU, so it counts only where the title misses one.
  - pattern: 'Could not (load dynamic|dlopen) library .(lib)?cu[\w.]+'
    when: '\A[^\n]*(could not (load|dlopen)|dlerror|\blibcu|\.dll\b|dynamic librar|\b(not|no|n.t|cannot|unable|fail\w*)\b[^\n]{0,20}\b(detect|find|found|see|recogni[sz]|us(e|ing)|regist)\w*[^\n]{0,15}\bgpu|\bgpus?\b[^\n]{0,15}(not|n.t) (being )?(detect|found|recogni|used|availab|visib))'
phrases:
  - pattern: '\b(missing|(can.?t|cannot|could ?not|unable to|failed to) (find|load|open|locate)) \S*(\w\.dll|lib\S+\.(so|dylib))\b|(\w\.dll|\blib\S+\.(so[.\d]*|dylib))\W* (is |was )?(missing|not found)'
    title_only: true
    unless: 'build|compil|bazel|cmake|link|configur'
advice:
  - text: >-
      The number in a CUDA library's name is the version that this build needs. Install that version of CUDA or cuDNN,
      or a build made for the one that you have.
    when: '(cu(dart|blas|dnn|solver|sparse|fft|rand|pti)|nvrtc)\w*(\.so\.[\d.]+: cannot|64_\w+\.dll\W* (was |is )?(not found|missing))|(find|locate|load|loaded:|library|missing) \S*(cu(dart|blas|dnn|solver|sparse|fft|rand|pti)|nvrtc)\w*(64_\w+\.dll|\.so\.\d|\.[\d.]+dylib)'
  - text: "`libcuda` and `nvcuda.dll` come with the NVIDIA driver. Install it, or use a CPU-only build."
    when: '(libcuda\.so[.\d]*: cannot|find .nvcuda\.dll)'
  - text: On a server or in a container, install `libgl1`, or use `opencv-python-headless`.
    when: '(?s)cv2.*libGL\.so\.1'
  - text: Install the current Microsoft Visual C++ Redistributable, the usual missing piece on Windows.
    when: 'DLL load failed|WinError 126|msvcp|vcruntime|dependent libraries|one of its dependencies'
    unless: 'redist|initialization routine failed|not a valid Win32|Library not loaded|cannot open shared object'
  - text: A library was found but could not start. TensorFlow does that on a CPU without AVX, or with an outdated Visual C++ Redistributable.
    when: '(?s)tensorflow.*initialization routine failed'
  - text: "32-bit and 64-bit files are mixed: use a 64-bit Python with 64-bit libraries."
    when: 'not a valid Win32'
  - text: A GPU build also needs the DLLs of the exact CUDA and cuDNN versions that it was built for.
    when: '(?s)tensorflow[-_]gpu.*DLL load failed'
    unless: '64_\d+\.dll'
  - text: Open the failing `.pyd` or `.dll` in a dependency viewer to see which DLL it lacks, and check that its folder is on the search path.
    when: 'DLL load failed|WinError 126|dependent libraries|one of its dependencies'
    unless: 'Library not loaded|cannot open shared object'
  - text: If the file is installed, add its folder to `LD_LIBRARY_PATH`. If not, `apt-file search` or `dnf provides` names the package that has it.
    when: 'shared object file|loading shared librar|\.so\b'
    not_for: [windows, macos, android]
  - text: If only another number follows `.so` on your machine, the program was built for another release of that library. Use versions that belong together, or rebuild it.
    when: '\.so\.\d[.\d]*: cannot open'
    unless: '(cu(da|dart|blas|dnn|solver|sparse|fft|rand|pti)|nvrtc|libGL)\.so'
  - text: "`otool -L` on the file that fails shows the paths that it expects: reinstall it, or restore the library there."
    when: 'Library not loaded'
  - text: Check that the APK has the library for this device's ABI.
    for: android
    when: 'dlopen failed'
  - text: Pass the library's folder in `-Djava.library.path`.
    when: 'in java\.library\.path'
  - text: If the DLL is installed, add its folder to `PATH`.
    when: '\w\.dll'
    unless: 'DLL load failed|WinError 126'
ask:
  - {text: cuda, when: '(cudart|cublas|cudnn|cusolver)\w*\.(so|dll)'}
  - {text: cpu, when: 'initialization routine failed'}
  - {text: versions, for: python}
examples:
  - {title: Cannot import on Windows, text: "ImportError: DLL load failed while importing _core: The specified module could not be found."}
  - {title: GPU build does not import, text: "ImportError: libcublas.so.10.0: cannot open shared object file: No such file or directory"}
  - {title: Binary does not start, text: "./server: error while loading shared libraries: libssl.so.1.1: cannot open shared object file: No such file or directory"}
  - {title: Broken after brew upgrade, text: "dyld: Library not loaded: /usr/local/opt/icu4c/lib/libicuuc.70.dylib"}
  - {title: GPU not detected, text: "W dso_loader.cc:64] Could not load dynamic library 'libcudnn.so.8'; dlerror: libcudnn.so.8: cannot open shared object file"}
  - {title: Cannot find libfoo.so.2 at start, text: The package is installed.}
look_alikes:
  - {title: Wrong output shape, text: "W dso_loader.cc:64] Could not load dynamic library 'libcudart.so.11.0'; dlerror: libcudart.so.11.0: cannot open shared object file: No such file or directory\nValueError: bad shape"}
  - {title: Missing package, text: "ModuleNotFoundError: No module named 'yaml'"}
