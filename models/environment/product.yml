# Words that tell whose version a number is. The product's own name comes from its repository, or from the config.

# They may follow a product's name. A repository named so goes by its owner, as home-assistant/core does.
parts: core cli app apps client server desktop sdk engine framework stack toolkit gui qt daemon js py rs

# A product may be one of these, or only work with one.
kinds: firmware game launcher chart operator agent driver

# A report that names one of these is about firmware, so its "Firmware version" is the product's.
chips: esp32 esp8266 esp-idf stm32 nrf52 rp2040

# They say which build of a product a version is for, and name no other program.
builds: >-
  pro free community enterprise edition ce ee beta stable latest portable flatpak snap appimage f-droid fdroid apk image
  x64 x86 amd64 arm64 win64

# What distributions split a product into, as in NAME-libs.
packagings: dev libs dkms bin common setup

# What a product is called that runs inside another. Its reports are full of the other's versions.
add_ons: >-
  plugin extension addon mod module integration component adapter provider theme card action gem crate package library
  lib modpack userscript bot 插件 扩展 模组 プラグイン плагина

# A repository whose name has one of these, and more, is an add-on for it.
hosts: >-
  ha hass hassio hacs homeassistant lovelace homebridge iobroker obsidian vscode intellij terraform minecraft bukkit spigot
  fabric forge wordpress wp comfyui kodi blender foundryvtt fvtt mmm octoprint logseq zotero
  nvim vim emacs tmux jenkins

# They say where a product runs or what its repository is for, and people leave them out of its name.
editions: android ios mac macos windows linux web mobile for custom issue issues reports bugs tracker support feedback releases public community oss ce

# A form's question is about the product if what it asks the version of has only these words.
question: >-
  what which is are was the of do did you your i my am use used using running run have installed on in with this current
  exact full affected tested affects reproduced failing issue bug problem has see seeing encountered found please provide
  specify enter output paste and or s number info information details version versions release build commit hash sha git
  tag branch software product program application app tool binary image that where when does were experiencing currently
  name code no if known optional required project stable
  de la le du des der die das von del da el l di welche quelle qué que verwendete installierte utilisée atual actual programm
  aplicación aplicativo приложения программы
  号 软件 应用 程序 当前 使用 你 您 的 信息 アプリ の 앱

# "Version" in other languages.
version: versión versão versione versie wersja verze версия версія 版本 バージョン 버전

# A number after one of these has no other owner. So it is with the parts, and with words that end in "ing" or "ed".
plain: >-
  in on with of from since after at as the a an my our this it both now latest newest current new official stable affects
  use run built build make compile checkout binary source error bug crash instance installation deployment machine
  load enable currently

# With one of these shortly before it, even a short number such as 2.9 is taken for a version.
runs: >-
  using use running run installed built build building compile compiled compiling tried tested testing since i'm am
  currently latest checkout happens occurs reproduced confirmed affects
