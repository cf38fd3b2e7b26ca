// usage: Test BUNDLE MODEL
// The bundle has the CPU back end, and a Vulkan one that crashes.
using CUDAway.Llama;

static void Expect(bool holds, string what)
{
    if (!holds)
        throw new Exception($"Wrong: {what}");
}

static void Refuses<Error>(string text, Action action) where Error : Exception
{
    try
    {
        action();
    }
    catch (Error error)
    {
        Expect(error.Message.Contains(text), error.Message);
        return;
    }
    Expect(false, $"no error with '{text}'");
}

const string Prompt = "London is the capital of England. Rome is the capital of Italy. The capital of France is";

Refuses<LlamaException>("Set Bundle.Folder", () => BackendDetector.GetBackends());
Bundle.Folder = args[0];
Expect(BackendDetector.GetAvailableBackends().SequenceEqual([BackendType.CPU]), "the usable back ends");
Backend broken = BackendDetector.GetBackends().Single(backend => backend.Type == BackendType.Vulkan);
Expect(!broken.IsUsable && broken.Reason.Contains("crashed"), broken.Reason);
Refuses<InvalidOperationException>("already loaded", () => Bundle.Folder = "elsewhere");
Refuses<LlamaException>("no model file", () => new LlamaModel("absent.gguf"));

var model = new LlamaModel(args[1], BackendType.HIP, contextTokens: 256);
Expect(model.Backend.Type == BackendType.CPU, "the back end in use");
Expect(model.FallbackReason.StartsWith("hip: the bundle has no") &&
       model.FallbackReason.Contains("vulkan: it crashed"), model.FallbackReason);

List<string> pieces = model.Generate(Prompt, maxTokens: 8).ToList();
Expect(pieces.Count > 1 && pieces[0] == " Paris", string.Concat(pieces));
var streamed = new List<string>();
await foreach (string piece in model.GenerateAsync(Prompt, maxTokens: 8))
    streamed.Add(piece);
Expect(streamed.SequenceEqual(pieces), string.Concat(streamed));

string Sampled(int seed) => string.Concat(model.Generate("Once", 16, temperature: 1.5f, seed));
Expect(Sampled(1) == Sampled(1) && Sampled(1) != Sampled(2), "a seed decides the text");
string wide = string.Concat(model.Generate(string.Concat(Enumerable.Repeat("龘", 12)), 9));
Expect(wide.StartsWith("龘龘"), wide);

foreach (string _ in model.Generate(Prompt, 1))
    Refuses<InvalidOperationException>("still generating", () => model.Generate(Prompt).First());
string essay = string.Concat(Enumerable.Repeat(Prompt, 20));
Refuses<LlamaException>("does not fit the context", () => model.Generate(essay).First());
model.Dispose();
Refuses<ObjectDisposedException>("", () => model.Generate(Prompt).First());
Console.WriteLine(string.Concat(pieces));
