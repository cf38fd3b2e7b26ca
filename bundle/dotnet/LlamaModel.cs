using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace CUDAway.Llama;

/// <summary>A model that continues one text at a time.</summary>
public sealed class LlamaModel : IDisposable
{
    private readonly Native.Model model;
    private int isBusy;

    /// <summary>
    /// Tries <paramref name="backend"/>, then the other usable ones, and last the CPU. A context of
    /// 0 tokens means the model's own, up to 4,096.
    /// </summary>
    public LlamaModel(string path, BackendType backend = BackendType.Auto, int contextTokens = 0)
    {
        ArgumentNullException.ThrowIfNull(path);
        ArgumentOutOfRangeException.ThrowIfNegative(contextTokens);
        model = Native.cudaway_llama_open(path, backend, (uint)contextTokens);
        if (model.IsInvalid)
            throw Native.Failure();
        Backend = Native.BackendAt(Native.cudaway_llama_backend_of(model));
        FallbackReason = Native.TextAt(Native.cudaway_llama_fallback_of(model));
    }

    /// <summary>The one that it runs on.</summary>
    public Backend Backend { get; }

    /// <summary>A line for each back end that was passed over, or else empty.</summary>
    public string FallbackReason { get; }

    /// <summary>
    /// The text that follows <paramref name="prompt"/>, piece by piece as it is computed. A
    /// temperature of 0 takes the likeliest token.
    /// </summary>
    public IEnumerable<string> Generate(
        string prompt, int maxTokens = 256, float temperature = 0, int? seed = null)
    {
        ArgumentNullException.ThrowIfNull(prompt);
        ArgumentOutOfRangeException.ThrowIfNegative(maxTokens);
        if (prompt.Contains('\0'))
            throw new ArgumentException("The prompt holds a null character.", nameof(prompt));
        return Pieces(prompt, maxTokens, temperature, (uint)(seed ?? Random.Shared.Next()));
    }

    /// <summary><see cref="Generate"/> on the thread pool. It can be cancelled between pieces.</summary>
    public async IAsyncEnumerable<string> GenerateAsync(
        string prompt, int maxTokens = 256, float temperature = 0, int? seed = null,
        [EnumeratorCancellation] CancellationToken cancellation = default)
    {
        using IEnumerator<string> pieces = Generate(prompt, maxTokens, temperature, seed).GetEnumerator();
        while (await Task.Run(pieces.MoveNext, cancellation).ConfigureAwait(false))
            yield return pieces.Current;
    }

    public void Dispose() => model.Dispose();

    private IEnumerable<string> Pieces(string prompt, int maxTokens, float temperature, uint seed)
    {
        if (Interlocked.Exchange(ref isBusy, 1) != 0)
            throw new InvalidOperationException("The model is still generating another text.");
        try
        {
            Native.Checked(Native.cudaway_llama_start(model, prompt, temperature, seed));
            // A token may end within a character, whose first bytes the decoder then holds back.
            Decoder decoder = Encoding.UTF8.GetDecoder();
            for (int count = 0; count < maxTokens && NextBytes() is { } bytes; count++)
            {
                var letters = new char[Encoding.UTF8.GetMaxCharCount(bytes.Length + 3)];
                int length = decoder.GetChars(bytes, letters, flush: false);
                if (length > 0)
                    yield return new string(letters, 0, length);
            }
        }
        finally
        {
            Volatile.Write(ref isBusy, 0);
        }
    }

    private byte[]? NextBytes()
    {
        if (Native.Checked(Native.cudaway_llama_next(model, out IntPtr address, out nint count)) == 0)
            return null;
        var bytes = new byte[count];
        Marshal.Copy(address, bytes, 0, bytes.Length);
        GC.KeepAlive(model);
        return bytes;
    }
}
