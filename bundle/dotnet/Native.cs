using System.Runtime.InteropServices;

namespace CUDAway.Llama;

/// <summary>cudaway_llama.h.</summary>
internal static class Native
{
    private const string Library = "cudaway-llama";
    private const UnmanagedType Text = UnmanagedType.LPUTF8Str;

    static Native() => NativeLibrary.SetDllImportResolver(
        typeof(Native).Assembly, (name, _, _) => name == Library ? Bundle.Load() : IntPtr.Zero);

    [StructLayout(LayoutKind.Sequential)]
    private struct Record
    {
        public int Kind, Usable, ThroughCudaway;
        public IntPtr Name, Devices, Reason;
    }

    internal sealed class Model() : SafeHandle(IntPtr.Zero, ownsHandle: true)
    {
        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            cudaway_llama_close(handle);
            return true;
        }
    }

    internal static string TextAt(IntPtr text) => Marshal.PtrToStringUTF8(text) ?? "";

    internal static LlamaException Failure() => new(TextAt(cudaway_llama_error()));

    internal static int Checked(int result) => result < 0 ? throw Failure() : result;

    internal static Backend BackendAt(IntPtr address)
    {
        var record = Marshal.PtrToStructure<Record>(address == IntPtr.Zero ? throw Failure() : address);
        return new Backend((BackendType)record.Kind, record.Usable != 0, TextAt(record.Devices),
                           TextAt(record.Reason), record.ThroughCudaway != 0);
    }

    [DllImport(Library)] private static extern IntPtr cudaway_llama_error();
    [DllImport(Library)] private static extern void cudaway_llama_close(IntPtr model);
    [DllImport(Library)] internal static extern int cudaway_llama_backend_count();
    [DllImport(Library)] internal static extern IntPtr cudaway_llama_backend_at(int index);
    [DllImport(Library)] internal static extern IntPtr cudaway_llama_backend_of(Model model);
    [DllImport(Library)] internal static extern IntPtr cudaway_llama_fallback_of(Model model);

    [DllImport(Library)]
    internal static extern Model cudaway_llama_open(
        [MarshalAs(Text)] string path, BackendType kind, uint contextTokens);

    [DllImport(Library)]
    internal static extern int cudaway_llama_start(
        Model model, [MarshalAs(Text)] string prompt, float temperature, uint seed);

    [DllImport(Library)]
    internal static extern int cudaway_llama_next(Model model, out IntPtr bytes, out nint count);
}
