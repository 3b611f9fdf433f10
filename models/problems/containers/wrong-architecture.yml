title: Built for another processor
explanation: The system cannot run this file, most often because it is an x86-64 binary on ARM or the reverse.
silent_in: [pypa/pip, astral-sh/uv, python-poetry/poetry, pdm-project/pdm, conda/conda, prefix-dev/pixi]  # there, the installer chose the files
signs:
  - text: exec format error
    # A damaged file prints the same, so it needs a second processor, one in the title, a board or an image.
    when: '(\A[^\n]*|(x86|amd64|x64)(?s:.*))\b(arm|aarch64|risc-?v|ppc64|s390x|mips|i[36]86)|\b(arm|aarch64)(?s:.*)(x86|amd64|x64)|\b(32.bit|raspberry|rpi\d?|jetson|graviton|apple silicon|m[1-4]|qemu|cross.?(compil|build)\w*|docker|podman|container|pod)\b|\bexec (/|user process)'
    unless: 'modprobe|insmod|insert(ing)? .|\.ko\b|\.(sh|py)\W{0,4}exec format'
beats: [illegal-instruction]
advice:
  - {text: "Compare `uname -m` with `docker image inspect -f '{{.Architecture}}' IMAGE`, then pull or build the image for your machine, or set up QEMU emulation.", when: 'docker|container|image|\bpod\b|\bexec (/|user process)'}
  - {text: "Compare `uname -m` with what `file` says of the program, and get the build for your machine.", unless: 'docker|container|image|\bpod\b|\bexec (/|user process)'}
  - If they match, the file may be empty, or a script with no `#!` line.
examples:
  - {title: Does not run on my Raspberry Pi, text: "standard_init_linux.go:228: exec user process caused: exec format error"}
look_alikes:
  - {title: Tool does not start after the disk filled up, text: "bash: ./acme: cannot execute binary file: Exec format error"}
  - {title: Driver does not load, text: "modprobe: ERROR: could not insert 'acme': Exec format error"}
