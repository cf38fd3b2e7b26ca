namespace CUDAway.Llama;

public enum BackendType { Auto = 0, CPU = 1, CUDA = 2, HIP = 3, Metal = 4, Vulkan = 5, OpenCL = 6 }

/// <summary>A usable back end has <c>Devices</c>, and any other a <c>Reason</c>.</summary>
public sealed record Backend(
    BackendType Type, bool IsUsable, string Devices, string Reason, bool IsThroughCudaway);

/// <summary>The first call tries each GPU back end in a child process.</summary>
public static class BackendDetector
{
    /// <summary>Those that work on this machine, best first.</summary>
    public static IReadOnlyList<BackendType> GetAvailableBackends() =>
        GetBackends().Where(backend => backend.IsUsable).Select(backend => backend.Type).ToList();

    /// <summary>The same in detail, and then the others, each with its reason.</summary>
    public static IReadOnlyList<Backend> GetBackends() =>
        Enumerable.Range(0, Native.Checked(Native.cudaway_llama_backend_count()))
            .Select(index => Native.BackendAt(Native.cudaway_llama_backend_at(index))).ToList();
}
