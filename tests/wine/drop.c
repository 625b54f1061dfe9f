// Drops a file on the program's window, as Explorer does.
#include <windows.h>

#include <shlobj.h>

int wmain(int count, wchar_t **arguments) {
    HWND window = FindWindowW(L"MINIQUADAPP", NULL);
    if (count != 2 || window == NULL) {
        return 1;
    }
    // The list of paths follows its header, and ends with an empty one.
    HGLOBAL memory = GlobalAlloc(GHND, sizeof(DROPFILES) + (MAX_PATH + 1) * sizeof(wchar_t));
    DROPFILES *files = GlobalLock(memory);
    files->pFiles = sizeof(DROPFILES);
    files->fWide = TRUE;
    GetFullPathNameW(arguments[1], MAX_PATH, (wchar_t *)(files + 1), NULL);
    GlobalUnlock(memory);
    return !PostMessageW(window, WM_DROPFILES, (WPARAM)memory, 0);
}
