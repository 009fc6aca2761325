; Installs for the current user, with no administrator. packages.py defines APP, ICON, LICENCE, OUTPUT and VERSION.
Unicode true
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
!include MUI2.nsh

Name "Deskhand"
OutFile "${OUTPUT}"
; A folder of its own, never one that the user picks, because upgrading and removing empty it.
InstallDir "$LOCALAPPDATA\Programs\Deskhand"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Deskhand"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\deskhandw.exe"
!insertmacro MUI_PAGE_LICENSE "${LICENCE}"
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

LangString Running ${LANG_ENGLISH} "Deskhand is running. Quit it, so that it parks the arm, then try again."
LangString Running ${LANG_SIMPCHINESE} "Deskhand 正在运行。请先退出，让它停放好机械臂，然后重试。"

; A program that is running cannot be opened for writing.
!macro WaitUntilClosed PROGRAM
  ${DoWhile} ${FileExists} "$INSTDIR\${PROGRAM}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(Running)" /SD IDCANCEL IDCANCEL`
      Abort
    ${EndIf}
  ${Loop}
!macroend

!macro RemoveApp
  !insertmacro WaitUntilClosed deskhandw.exe
  !insertmacro WaitUntilClosed deskhand.exe
  RMDir /r "$INSTDIR\_internal"
  Delete "$INSTDIR\deskhand.exe"
  Delete "$INSTDIR\deskhandw.exe"
!macroend

Section
  !insertmacro RemoveApp
  SetOutPath "$INSTDIR"
  File /r "${APP}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Deskhand.lnk" "$INSTDIR\deskhandw.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "Deskhand"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\deskhandw.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

; The user's settings and data are elsewhere, and stay.
Section Uninstall
  !insertmacro RemoveApp
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Deskhand.lnk"
  DeleteRegValue HKCU "Software\Microsoft\Windows\CurrentVersion\Run" "Deskhand"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
