using System.Runtime.InteropServices;

namespace CUDAway.Llama;

public sealed class LlamaException(string message) : Exception(message);

/// <summary>The folder that a bundle was unpacked into. A process can load only one.</summary>
public static class Bundle
{
    private static readonly object Lock = new();
    private static string? folder;
    private static IntPtr library;

    /// <summary>
    /// Unless it is set, the variable CUDAWAY_LLAMA_BUNDLE, or else the archive's own folder
    /// (llama-linux-x64) beside the application, or else the application's.
    /// </summary>
    public static string Folder
    {
        get
        {
            lock (Lock)
                return folder ?? DefaultFolder();
        }
        set
        {
            lock (Lock)
            {
                if (library != IntPtr.Zero && Path.GetFullPath(value) != folder)
                    throw new InvalidOperationException($"The bundle in {folder} is already loaded.");
                folder = Path.GetFullPath(value);
            }
        }
    }

    private static string DefaultFolder()
    {
        if (Environment.GetEnvironmentVariable("CUDAWAY_LLAMA_BUNDLE") is { Length: > 0 } given)
            return Path.GetFullPath(given);
        string system = OperatingSystem.IsWindows() ? "windows"
            : OperatingSystem.IsMacOS() ? "macos"
            : OperatingSystem.IsAndroid() ? "android" : "linux";
        Architecture processor = RuntimeInformation.ProcessArchitecture;
        string name = processor == Architecture.Arm ? "arm32" : processor.ToString().ToLowerInvariant();
        string own = Path.Combine(AppContext.BaseDirectory, $"llama-{system}-{name}");
        return Directory.Exists(own) ? own : AppContext.BaseDirectory;
    }

    internal static IntPtr Load()
    {
        lock (Lock)
        {
            if (library != IntPtr.Zero)
                return library;
            string place = Folder;
            string file = Path.Combine(place, OperatingSystem.IsWindows() ? "cudaway-llama.dll"
                : OperatingSystem.IsMacOS() ? "libcudaway-llama.dylib" : "libcudaway-llama.so");
            if (!File.Exists(file))
                throw new LlamaException($"There is no {file}. Set Bundle.Folder to an unpacked bundle.");
            try
            {
                library = NativeLibrary.Load(file);
            }
            catch (Exception error) when (error is DllNotFoundException or BadImageFormatException)
            {
                throw new LlamaException($"{file} is damaged, or for another platform: {error.Message}");
            }
            folder = place;
            return library;
        }
    }
}
