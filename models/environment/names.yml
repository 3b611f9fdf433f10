# The runtimes, tools and libraries that are recognised in prose, where "NAME 1.2" could be anything.
# Forms and package lists need no entry here. Spaces, hyphens and underscores in a name are interchangeable.

# The name that is reported: its other spellings.
spellings:
  python: [cpython, py, python3, python2, pyhton, anaconda python]
  cuda: [cudatoolkit, cuda toolkit, cuda runtime, cuda sdk, nvidia cuda, nvcc, pytorch cuda, cuda version]
  cudnn: [libcudnn, cdnn, cudann, nvidia cudnn cu11, nvidia cudnn cu12, nvidia cudnn cu13]
  driver: [nvidia driver, nvidia drivers, gpu driver, cuda driver, graphics driver, display driver, drivers]
  torch: [pytorch, libtorch]
  tensorflow: [tf, tensor flow, tensorflow library, tensoflow, tensorlfow]
  tflite: [tensorflow lite, tf lite]
  scikit-learn: [sklearn]
  scikit-image: [skimage]
  opencv: [cv2]
  pillow: [pil]
  paddlepaddle: [paddle]
  onnxruntime: [onnx runtime]
  tensorrt: [trt]
  pytorch-lightning: []
  sentence-transformers: []
  flash-attn: [flash attention]
  node: [nodejs, node.js, node js]
  typescript: [ts, tsc]
  react: [reactjs, react.js]
  react-dom: []
  react-native: [rn]
  react-router: []
  next: [nextjs, next.js]
  nuxt: [nuxtjs, nuxt.js]
  vue: [vuejs, vue.js]
  express: [expressjs, express.js]
  three: [three.js, threejs]
  tailwindcss: [tailwind, tailwind css]
  chrome: [google chrome]
  edge: [microsoft edge, ms edge]
  firefox: [mozilla firefox]
  vscode: [vs code, visual studio code]
  visual-studio: []
  android-studio: []
  intellij: [intellij idea]
  java: [jdk, jre, jvm, openjdk, java.base, eclipse temurin, java se, temurin, corretto, zulu, adoptopenjdk, oracle jdk, java runtime]
  maven: [mvn, apache maven]
  spring-boot: [springboot]
  spring: [spring framework]
  agp: [android gradle plugin]
  ndk: [android ndk]
  go: [golang]
  rustc: [rust, rust toolchain]
  dotnet: [.net, .net core, .net framework, .net runtime, dotnet core, netcore, .net sdk, dotnet sdk]
  aspnetcore: [asp.net core]
  efcore: [ef core, entity framework core]
  powershell: [pwsh]
  ruby: [mri, cruby]
  rails: [ruby on rails]
  gcc: [g++, gcc/compiler, gcc compiler]
  clang: [clang++, apple clang]
  glibc: [libc, gnu libc]
  postgresql: [postgres]
  mongodb: [mongo]
  kubernetes: [k8s]
  docker: [docker engine]
  docker-compose: []
  docker-desktop: []
  erlang: [otp, erlang/otp]
  neovim: [nvim]
  openmpi: [open mpi]

# Names with one spelling.
plain: >
  numpy scipy pandas polars pyarrow matplotlib seaborn plotly sympy numba cython dask xarray h5py networkx statsmodels
  keras jax jaxlib flax torchvision torchaudio torchtext lightning transformers diffusers accelerate datasets tokenizers
  safetensors peft trl deepspeed bitsandbytes xformers triton vllm timm ultralytics mmcv mmdet detectron2 horovod ray
  xgboost lightgbm catboost mxnet theano caffe cupy onnx openvino tensorboard mlflow wandb gradio streamlit spacy nltk
  gensim gym gymnasium langchain openai nccl rocm mkl openblas protobuf grpc grpcio pybind11
  django flask werkzeug fastapi starlette uvicorn gunicorn celery sqlalchemy alembic pydantic requests httpx aiohttp urllib3
  boto3 botocore cryptography psycopg psycopg2 pytest mypy ruff sphinx jinja2 pyyaml lxml scrapy selenium airflow
  pip setuptools poetry uv conda anaconda miniconda mamba pyinstaller ipython jupyter jupyterlab pypy pyspark
  pyqt pyqt5 pyqt6 pyside2 pyside6 pygame kivy
  npm yarn pnpm bun deno electron webpack vite rollup esbuild babel eslint prettier jest vitest mocha cypress
  playwright puppeteer angular svelte sveltekit astro gatsby remix nestjs fastify axios prisma mongoose sequelize
  storybook jquery lodash expo ionic cordova capacitor hermes chromium safari
  kotlin scala groovy clojure gradle sbt graalvm quarkus micronaut hibernate jackson netty tomcat jetty junit mockito
  lombok okhttp retrofit guava log4j logback hadoop spark flink kafka hive hbase elasticsearch lucene
  cargo rustup tokio serde hyper axum actix-web reqwest bevy wgpu tauri diesel sqlx pyo3
  gin gorm helm kubectl terraform ansible podman containerd nginx
  mono unity godot xamarin maui avalonia nuget msbuild npgsql newtonsoft.json
  jruby truffleruby bundler rubygems rake rspec sidekiq puma nokogiri sinatra jekyll rubocop devise activerecord
  xcode swift cocoapods flutter dart
  php laravel symfony composer wordpress perl lua luajit luarocks julia elixir phoenix ghc cabal zig ocaml
  bazel cmake ninja meson llvm msvc mingw gdb lldb valgrind boost qt gtk openssl ffmpeg gstreamer mesa musl eigen
  mysql mariadb sqlite redis rabbitmq duckdb git bash zsh curl vim emacs homebrew

# Names that are everyday words too. In prose they need "1.2.3", "v1.2", "using" before them, or a range below.
everyday: >
  go next three edge node express requests datasets accelerate lightning spring driver ray gym spark hive boost hyper
  unity swift dart mono remix rake gin uv ninja composer expo diesel devise rollup bun

# The first number that a version can have. Within this range, that number alone counts too: "Java 17".
majors:
  python: [2, 3]
  cuda: [6, 14]
  cudnn: [2, 10]
  driver: [300, 699]
  tensorflow: [0, 2]
  torch: [0, 3]
  go: [1, 1]
  rustc: [0, 1]
  ruby: [1, 4]
  java: [1, 40]
  node: [0, 40]
  dotnet: [1, 14]
  npm: [1, 15]
  pnpm: [1, 15]
  yarn: [0, 6]
  gcc: [3, 20]
  clang: [3, 30]
  llvm: [2, 30]
  xcode: [3, 30]
  swift: [1, 9]
  react: [0, 25]
  next: [9, 20]
  vue: [1, 4]
  nuxt: [1, 5]
  svelte: [1, 7]
  angular: [1, 30]
  webpack: [1, 7]
  vite: [1, 10]
  jest: [15, 35]
  eslint: [1, 12]
  electron: [1, 60]
  expo: [30, 70]
  typescript: [0, 7]
  chrome: [10, 199]
  chromium: [10, 199]
  edge: [12, 199]
  firefox: [3, 199]
  safari: [5, 30]
  django: [1, 7]
  pydantic: [0, 3]
  keras: [0, 3]
  numpy: [1, 3]
  rails: [2, 9]
  spring: [2, 8]
  spring-boot: [1, 5]
  gradle: [1, 10]
  unity: [2, 6999]
  php: [4, 9]
  rocm: [1, 9]
  laravel: [4, 15]
  qt: [4, 6]
  postgresql: [8, 25]
  mysql: [4, 9]
  erlang: [17, 35]
  ghc: [7, 12]
  visual-studio: [8, 2030]

# Distributions that are a build of another package: both are reported.
builds:
  tensorflow: >
    tensorflow-gpu tensorflow-cpu tensorflow-macos tensorflow-intel tensorflow-rocm tensorflow-aarch64
    tf-nightly tf-nightly-gpu tf-nightly-cpu tf-gpu
  paddlepaddle: paddlepaddle-gpu
  onnxruntime: onnxruntime-gpu
  opencv: opencv-python opencv-python-headless opencv-contrib-python
  psycopg2: psycopg2-binary

# Words that stand before a version number and name no package.
not_packages: >
  again already always because capability currently however instead localhost maybe once perhaps previously
  recently therefore though unfortunately unless unlike versus whether yet
  affects assert building compatibility compiling fyi insiders installs lock lsb mainline metadata ran range request
  requires-python runs sys upto vermagic
  a about above actual address after all also an and any api app application apps are as at available bad be been before
  below between bios both branch broken browser bug build built but by can change changed chapter check cli client code
  command commit compatible compile compiled compiler config control correct cpu current data database date default
  dependency dev development device did different do does downgrade downgraded downgrading driver earlier effective
  either eg engine env environment error even example except exact expected export extension fail failed failing fails file
  final fine firmware first fix fixed for format found framework from full get good got gpu graph had has hardware have
  header here host http i id if in incompatible info install installation installed installing interpreter into ip is issue
  it its just kernel known language last later latest least lib library like line loaded local lower machine main
  major master max maximum me min minimal minimum minor mobile model module my name need needed needs new newer newest next
  nightly no not note now of official ok old older on one only op operator opset or original os other our out output
  package packages patch phone platform please plugin previous problem producer product program project protocol
  recent recommended regression release released releases remote required requires result revision rfc run running
  runtime same say says schema script sdk section see server service set shell should since smi so software some source
  spec specific specified specify stable start step still suitable support supported system table tag target test
  tested than that the their then these this those through time tls to tool tried true try trying under unknown
  unsupported until up update updated updating upgrade upgraded upgrading url use used user uses using v value ver
  version versions via vm vs want wanted warning was we were what when where whereas which while will with without work
  worked working works wrong yes you your

# Words of a form's question that are no part of what it asks about: "What version of Go are you using?"
question_words: >
  cli interpreter self arg prints says shows returns gives
  what which version versions ver of are you using your the my do use run running installed is output used number
  current affected exact did on in and or does this occur problem issue seeing please provide info information name s
  v vv type details a i am with for have has were it bug happen happens experiencing encountered currently
  required optional
