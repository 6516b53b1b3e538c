#include "platform.h"

#include "handle_windows.h"

#include <cstdlib>

#include <fcntl.h>
#include <io.h>
#include <psapi.h>

namespace qs::platform {
namespace {

std::atomic<bool> interrupted{false};
std::atomic<bool> catchesInterrupts{false};
std::atomic<UINT> codePageBefore{0};

// The console outlives this process.
void restoreCodePage()
{
    if (const UINT page = codePageBefore; page != 0)
        SetConsoleOutputCP(page);
}

// Windows calls it on a new thread.
BOOL WINAPI onConsoleEvent(DWORD event)
{
    if (!catchesInterrupts.exchange(false)) {
        constexpr UINT kInterrupted = 130;
        restoreCodePage();
        return TerminateProcess(GetCurrentProcess(), kInterrupted);
    }
    interrupted = true;
    // A closed terminal ends the process when this returns, or after five seconds.
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return TRUE;
}

void listenToConsole()
{
    [[maybe_unused]] static const BOOL listens = SetConsoleCtrlHandler(onConsoleEvent, TRUE);
}

HANDLE handleOf(std::FILE *stream)
{
    const int descriptor = _fileno(stream);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return descriptor < 0 ? nullptr : reinterpret_cast<HANDLE>(_get_osfhandle(descriptor));
}

bool leadsSomewhere(std::FILE *stream)
{
    return GetFileType(handleOf(stream)) != FILE_TYPE_UNKNOWN;
}

// queuescope.exe gets no console of its own, so that a double click opens only the window.
void joinParentsConsole()
{
    const bool hasOutput = leadsSomewhere(stdout);
    const bool hasErrors = leadsSomewhere(stderr);
    if ((hasOutput && hasErrors) || AttachConsole(ATTACH_PARENT_PROCESS) == FALSE)
        return;
    if (!hasOutput)
        static_cast<void>(std::freopen("CONOUT$", "r+", stdout));
    if (!hasErrors)
        static_cast<void>(std::freopen("CONOUT$", "r+", stderr));
}

} // namespace

// Sockets have no such limit, and a request has at most one file open.
int raiseOpenFileLimit()
{
    constexpr int kMostStreams = 2048;
    constexpr int kEnough = 16'384;
    _setmaxstdio(kMostStreams);
    return kEnough;
}

const std::atomic<bool> &interruptFlag()
{
    listenToConsole();
    if (!interrupted)
        catchesInterrupts = true;
    return interrupted;
}

void stopCatchingInterrupts()
{
    catchesInterrupts = false;
}

void forgetInterrupt()
{
    interrupted = false;
}

bool wasInterrupted()
{
    return interrupted;
}

std::int64_t heapInUse()
{
    return 0;
}

std::int64_t peakMemory()
{
    PROCESS_MEMORY_COUNTERS counters{};
    GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    return static_cast<std::int64_t>(counters.PeakWorkingSetSize);
}

const char *temporaryFolderVariable()
{
    return "TMP";
}

void preloadFonts() {}

void prepareStandardStreams()
{
    joinParentsConsole();
    for (std::FILE *stream : {stdin, stdout, stderr}) {
        if (leadsSomewhere(stream))
            _setmode(_fileno(stream), _O_BINARY);
    }
    for (std::FILE *stream : {stdout, stderr}) {
        DWORD mode = 0;
        if (GetConsoleMode(handleOf(stream), &mode) == FALSE)
            continue;
        SetConsoleMode(handleOf(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
        if (GetConsoleOutputCP() != CP_UTF8) {
            codePageBefore = GetConsoleOutputCP();
            SetConsoleOutputCP(CP_UTF8);
            static_cast<void>(std::atexit(restoreCodePage));
        }
    }
    listenToConsole();
}

bool isTerminal(std::FILE *stream)
{
    DWORD mode = 0;
    return GetConsoleMode(handleOf(stream), &mode) != FALSE
           && (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

bool hasDisplay()
{
    return true;
}

const char *pluginForPictures()
{
    return "windows:dpiawareness=0"; // A picture is for no screen.
}

} // namespace qs::platform
