# Operating systems, by the name that is reported.
#   spellings  lower case; a space also matches a hyphen, an underscore or nothing
#   everyday   spellings that are ordinary words too, and count only with a version or as the answer to "OS"
#   version    a regular expression for what may follow the name
#   codenames  release names and their versions
# A system with no `family` is a Linux distribution.
Linux:
  spellings: [linux, gnu/linux]
  version: '[2-7]\.\d{1,2}\.\d{1,3}'
Ubuntu:
  spellings: [ubuntu, kubuntu, xubuntu, lubuntu, ubunutu, ubunut, ubantu, unbuntu, ubutu, ubntu, ubuntu server, ubuntu desktop]
  version: '[12]\d\.(?:04|10)(?:\.\d{1,2})?|(?:1[2468]|2[02468])(?:\.?04)?'
  codenames: {trusty: '14.04', xenial: '16.04', bionic: '18.04', focal: '20.04', jammy: '22.04', noble: '24.04'}
Debian:
  spellings: [debian]
  version: '(?:[6-9]|1[0-5])(?:\.\d{1,2})?'
  codenames: &debian_releases {wheezy: '7', jessie: '8', stretch: '9', buster: '10', bullseye: '11', bookworm: '12', trixie: '13'}
Fedora: {spellings: [fedora, fedora workstation, fedora silverblue], version: '[1-5]\d'}
CentOS: {spellings: [centos, cent os]}
CentOS Stream: {spellings: [centos stream]}
RHEL: {spellings: [rhel], version: '(?:[5-9]|10)(?:\.\d{1,2})?'}
Red Hat Enterprise Linux:
  spellings: [red hat, red hat enterprise, red hat enterprise linux, red hat enterprise linux server]
  version: '(?:[5-9]|10)(?:\.\d{1,2})?'
Rocky Linux: {spellings: [rocky linux], everyday: [rocky]}
AlmaLinux: {spellings: [alma linux]}
Oracle Linux: {spellings: [oracle linux, oracle linux server]}
Scientific Linux: {spellings: [scientific linux]}
Amazon Linux: {spellings: [amazon linux, amzn], version: '20\d\d|2'}
Alpine Linux: {spellings: [alpine linux], everyday: [alpine], version: '3\.\d{1,2}(?:\.\d{1,2})?'}
Arch Linux: {spellings: [arch linux], everyday: [arch], version: '20\d\d\.\d\d\.\d\d'}
Manjaro: {spellings: [manjaro]}
EndeavourOS: {spellings: [endeavour os]}
CachyOS: {spellings: [cachy os]}
SteamOS: {spellings: [steam os]}
Gentoo: {spellings: [gentoo]}
NixOS: {spellings: [nixos]}
Void Linux: {spellings: [void linux]}
Slackware: {spellings: [slackware]}
openSUSE: {spellings: [open suse, opensuse leap]}
openSUSE Tumbleweed: {spellings: [opensuse tumbleweed, tumbleweed], version: '20\d{6}'}
SUSE SLES: {spellings: [sles, suse, suse linux enterprise server]}
Linux Mint: {spellings: [linux mint], everyday: [mint], version: '[12]\d(?:\.\d)?'}
Pop!_OS: {spellings: [pop os, pop! os]}
elementary OS: {spellings: [elementary os]}
Zorin OS: {spellings: [zorin, zorin os]}
Kali Linux: {spellings: [kali linux], everyday: [kali], version: '20\d\d(?:\.\d)?'}
Deepin: {spellings: [deepin]}
openEuler: {spellings: [openeuler]}
Raspberry Pi OS:
  spellings: [raspberry pi os, raspberry os, raspios]
  codenames: *debian_releases
Armbian: {spellings: [armbian]}
Raspbian: {spellings: [raspbian], codenames: *debian_releases}
OpenWrt: {spellings: [openwrt]}
Synology DSM: {spellings: [synology dsm, synology], everyday: [dsm], version: '[5-7](?:\.\d){0,2}'}
QNAP QTS: {spellings: [qnap qts, qnap], everyday: [qts]}
Unraid: {spellings: [unraid]}
TrueNAS: {spellings: [truenas, truenas scale]}
Proxmox VE: {spellings: [proxmox, proxmox ve]}
OpenMediaVault: {spellings: [openmediavault]}
Home Assistant OS: {spellings: [home assistant os, haos, hassos]}
LibreELEC: {spellings: [libreelec]}
DietPi: {spellings: [dietpi]}
Bazzite: {spellings: [bazzite]}
Nobara: {spellings: [nobara]}
Garuda Linux: {spellings: [garuda linux], everyday: [garuda]}
Artix Linux: {spellings: [artix]}
MX Linux: {spellings: [mx linux]}
KDE neon: {spellings: [kde neon]}
Yocto: {spellings: [yocto]}
Windows:
  family: Windows
  spellings: [windows, windows nt, win32, win64]
  everyday: [win, window]
  version: '(?:10\.0|6\.[0-3]|5\.1)\.\d{4,5}|1[01](?:\.0)?|8\.1|[78]|xp|vista'
Windows Server:
  family: Windows
  spellings: [windows server, win server]
  version: '20[012]\d'
macOS:
  family: macOS
  spellings: [mac os, mac os x, os x, macbook, imac]
  everyday: [mac]
  version: '10\.\d{1,2}(?:\.\d{1,2})?|(?:1[1-5]|2[6-9])(?:\.\d{1,2}){0,2}'
  codenames:
    mavericks: '10.9'
    yosemite: '10.10'
    el capitan: '10.11'
    sierra: '10.12'
    high sierra: '10.13'
    mojave: '10.14'
    catalina: '10.15'
    big sur: '11'
    monterey: '12'
    ventura: '13'
    sonoma: '14'
    sequoia: '15'
    tahoe: '26'
Darwin: {family: macOS, spellings: [darwin]}
Android: {family: Android, spellings: [android], version: '(?:[2-9]|1\d)(?:\.\d){0,2}'}
iOS: {family: iOS, spellings: [ios, iphone os]}
iPadOS: {family: iOS, spellings: [ipad os]}
tvOS: {family: iOS, spellings: [tvos]}
watchOS: {family: iOS, spellings: [watchos]}
ChromeOS: {family: ChromeOS, spellings: [chrome os], version: '\d{2,3}'}
HarmonyOS: {family: HarmonyOS, spellings: [harmony os, openharmony]}
FreeBSD: {family: BSD, spellings: [freebsd]}
OpenBSD: {family: BSD, spellings: [openbsd]}
NetBSD: {family: BSD, spellings: [netbsd]}
Solaris: {family: Solaris, spellings: [solaris, sunos]}
AIX: {family: AIX, spellings: [ibm aix], everyday: [aix]}
